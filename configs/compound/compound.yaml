# A fenced compound at night, four guards, and computers worth stealing. A scenario gives the intruder a tree.
include: [../utility/guard.yaml]
tick: 100ms
duration: 5min
plugins:
  map:
    cell: 2
    light: 0.2
    grid: |
      ......................................
      .V..................................H.
      ....=====h=====================.......
      ....=.........................=.......
      ....=.1.....................2.=.......
      ....=....########.............=.......
      ....=....#......#.....5.......=.F.....
      ....=....#.C....+.............=.......
      ....=....#......#.............=.......
      ....X....########...6..######.=.......
      ..x.=..................#.MM.#.=.....B.
      ....=..................+.MM.#.=.......
      ....=..................######.=.......
      ....=.4..........7..8.......3.=.......
      ....==============G=========/==.......
      ..................g...................
      ..................................D.T.
    areas:
      Grounds: {box: [5, 3, 29, 13]}
      Yard: {box: [17, 5, 22, 13], light: 0.9}
      Mess: M
    points: {Computers: C, Van: V, Hole: h, WestFence: x, EastFence: F, Road: g, Home: H, Bar: B, Depot: D, Town: T,
             NW: "1", NE: "2", SE: "3", SW: "4", DoorLeft: "5", DoorRight: "6", GateLeft: "7", GateRight: "8"}
    doors:
      Gate: {at: G, locked: true}
      Panel: {at: X, locked: true}
    routes:
      Fence: [NW, NE, SE, SW]
      Rounds: [SE, GateLeft, DoorRight, NE]
      Door: [DoorLeft, DoorRight]
      Gatehouse: [GateLeft, GateRight]
  movement: {radius: 0.3}
  senses:
    sight_range: 40
    watch_margin: 20
    sights:
      Intruder: {if: archetype == 'Intruder' and alive and not has_pass and (armed or in_area('Grounds'))}
      Guard: {if: archetype == 'Guard' and alive and not fled, remembered: 5s}
  trees: {files: [../utility/guard.xml, intruder.xml]}
  tables:
    globals:
      heist: {stolen: 0, over: false, offer: 400}
    tables:
      agents:
        columns: {armed: false}
        rows:
          - {archetype: Guard, name: Ada, beat: Gatehouse, position: place('GateLeft')}
          - {archetype: Guard, name: Bo, beat: Door, position: place('DoorLeft')}
          - {archetype: Guard, name: Cy, beat: Fence, position: "pick(place('NE'), place('SE'), place('SW'))"}
          - {archetype: Guard, name: Di, beat: Rounds, position: "pick(place('NE'), place('SE'))"}
          - {archetype: Intruder, name: Thief, position: place('Van')}
          - {archetype: Accomplice, name: Accomplice, position: place('Bar')}
    archetypes:
      Guard:
        set: {tree: Guard, watch_area: Grounds, food: "random(10, 75)", sleep: "random(10, 80)",
              excitement: "random(20, 70)", sex: "random(0, 90)"}
      Intruder: {set: {speed: 1.8}}
      Accomplice: {set: {speed: 1.8}}
    rules:
      deaths: {table: agents, if: alive and health <= 0, do: [alive = false, {say: "{name} is down"}]}
      searchlights: {do: "map.light = time < site.alarm_until ? 1 : 0.2"}
      # Guards know each other's tread, so only an intruder's steps are a stimulus. A crouch halves them.
      steps:
        table: agents
        every: 1s
        if: archetype == 'Intruder' and alive and walking and not has_pass and in_area('Grounds')
        do: {send: stimuli, set: {kind: Footfall, at: position, source: =self, loudness: visibility}}
    outcomes:
      stolen: {value: heist.stolen, help: 1 if the computers reached the van}
      alarms: {value: site.alarms, help: How often the siren was set off}
      fled: {value: "count(agents, fled)", help: Guards who ran away}
    end:
      The computers are stolen: heist.stolen > 0
      The guards win: not agents.Thief.alive
      The thief gives up: heist.over

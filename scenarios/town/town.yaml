description: A town of 1,000 who keep their own hours, and a player who walks about in it for a week.
tick: 1s
duration: 8h24min # a week of the calendar

plugins:
  calendar: {start: "2022-05-03 11:00", rate: 20}

  map:
    file: town.map
    areas:
      Tavern: {room: b}
      Temple: {room: l}
      Smithy: {room: n}
      Market: {box: [33, 26, 47, 31]}
      Fields: {box: [83, 2, 94, 14]}
      Pasture: {box: [83, 33, 94, 45]}
      bar: b
      fireside: f
      tables: t
      stalls: m
      doorsteps: h
      shopfronts: s
      alehouse doors: a
    doors: {tavern door: {at: T}, temple door: {at: P}, smithy door: {at: S}}
    points: {kegs: k, altar: l, anvil: n}
  movement: {}

  schedule:
    archetype: Townsperson
    overworld:
      square: 16
      load_within: 6
      streets:
        - [[1.5, 24.5], [94.5, 24.5]]
        - [[1.5, 8.5], [88.5, 8.5]]
        - [[1.5, 40.5], [88.5, 40.5]]
        - [[16.5, 8.5], [16.5, 40.5]]
        - [[48.5, 8.5], [48.5, 40.5]]
        - [[80.5, 8.5], [80.5, 40.5]]
    scenes:
      Tavern: {door: tavern door}
      Temple: {door: temple door}
      Smithy: {door: smithy door}
      Market: {outdoors: Market}
      Fields: {outdoors: Fields}
      Pasture: {outdoors: Pasture}
      # These are not drawn inside: whoever reaches the door is out of sight.
      House: {count: 264, door: doorsteps}
      Shop: {count: 12, door: shopfronts}
      Alehouse: {count: 4, door: alehouse doors}
      Mine: {}
    roads:
      - {between: [Pasture, Mine], takes: 30min, via: Mine track}
    places: [work, pub]
    conditions: {rain: weather.rain}

    plans:
      Townsfolk:
        - {at: Market, from: 9am, to: 1pm, days: sat, do: browse}
        - {at: pub, from: 7pm, to: 10:30pm, days: [fri, sat], do: drink}
        - {from: 11pm, to: 5am, do: sleep}
      Indoor work: [{at: work, from: 8am, to: 5pm, days: weekdays, do: work}, Townsfolk]
      Outdoor work:
        - {from: 6am, to: 3pm, if: rain, do: mend tools}
        - {at: work, from: 6am, to: 3pm, days: mon-fri, do: work}
        - Townsfolk

    people:
      Player:
        player: true
        home: House 100
        plan:
          - {at: Market, from: 8am, to: 10am, do: browse}
          - {at: Temple, from: 10am, to: noon, days: sun}
          - {at: Smithy, from: 10am, to: 11am}
          - {at: Tavern, from: 11am, to: 8pm, days: [tue, wed], spot: tables}
          - {at: Fields, from: 11am, to: 4pm, do: browse}
          - {at: Tavern, from: 9pm, to: 3am, days: fri, spot: fireside}
      Tim: {home: House 90, plan: [{at: Tavern, from: 2pm, to: 4pm, spot: bar, do: drink}, Townsfolk], places: {pub: Tavern}}
      Greg:
        home: House 20
        plan:
          - {at: Tavern, from: 2pm, to: 8pm, days: Wednesday, spot: fireside, do: drink}
          - {at: Smithy, from: 7am, to: 6pm, days: mon-sat, spot: anvil, do: work}
      John: {home: House 92, plan: [{at: Tavern, arrive: 5pm, to: 7pm, spot: bar, do: drink}]}
      Bob: {home: House 150, plan: [{at: Tavern, from: 1pm, to: 2pm, spot: tables, do: eat}]}
      Sara: {home: House 60, plan: [{at: Tavern, from: 1am, to: 4am, spot: kegs, do: work}, {from: 5am, to: noon, do: sleep}]}
      Priest: {home: Temple, plan: [{from: 9am, to: noon, spot: altar, do: preach}]}
      Crafter: {count: 400, home: House, places: {work: Shop, pub: Alehouse}, plan: Indoor work, spread: 90min}
      Miner: {count: 150, home: House, places: {work: Mine, pub: Alehouse}, plan: Indoor work, spread: 1h}
      Farmer: {count: 200, home: House, places: {work: [Fields, Pasture], pub: Alehouse}, plan: Outdoor work, spread: 1h}
      Trader: {count: 30, home: House, places: {work: Market, pub: Tavern}, plan: Outdoor work, spread: 2h}
      Elder:
        count: 213
        home: House
        spread: 2h
        plan: [{at: Temple, from: 9am, to: 11am, days: sun, do: pray}, {at: Market, from: 9am, to: noon, dates: odd, do: browse}]

  needs:
    needs:
      hunger: {rate: 0.04}
    spots:
      Stall: {at: stalls, satisfies: {hunger: 10}, if: activity == 'browse' and not travelling}

  tables:
    globals:
      weather: {rain: false}
      tally: {frights: 0}
    tables:
      agents: {columns: {afraid: false, threat: vec3}}
    archetypes:
      Townsperson: {set: {tree: Townsperson, threat: [40, 29, 0], hunger: "random(0, 50)"}}
    rules:
      showers: {every: 9min, do: weather.rain = chance(0.2)}
      # A bull gets loose in the market on Thursday morning.
      bull:
        table: agents
        every: 3s
        if: calendar.weekday == 'Thursday' and calendar.hour == 9 and calendar.minute == 50 and in_area('Market') and not afraid
        do: afraid = true; tally.frights += 1
    outcomes:
      people: count(people)
      in_sight: count(agents)
      frights: tally.frights

  trees:
    xml: |
      <root BTCPP_format="4">
        <BehaviorTree ID="Townsperson">
          <ReactiveFallback>
            <Sequence _while="afraid" _post="afraid = false">
              <Flee target="{threat}" distance="30" pace="2"/>
              <Wait for="20s"/>
            </Sequence>
            <Satisfy/>
            <ReactiveSequence>
              <FollowSchedule/>
              <Wander radius="3" _skipIf="activity != 'browse'"/>
            </ReactiveSequence>
          </ReactiveFallback>
        </BehaviorTree>
      </root>

test:
  seeds: 1
  variations:
    two_days: {duration: 92min}
expect:
  A thousand people live there: min(two_days, people) == 1000
  On Tuesday after five only John keeps the player company:
    in: two_days
    sometime: >
      calendar.weekday == 'Tuesday' and calendar.hour == 17 and calendar.minute == 30
      and count(agents, scene == 'Tavern') == 2 and count(agents, scene == 'Tavern' and (name == 'John' or name == 'Player')) == 2
  On Wednesday Greg joins them:
    in: two_days
    sometime: >
      calendar.weekday == 'Wednesday' and calendar.hour == 17 and calendar.minute == 30 and count(agents, scene == 'Tavern') == 3
      and count(agents, scene == 'Tavern' and (name == 'John' or name == 'Player' or name == 'Greg')) == 3

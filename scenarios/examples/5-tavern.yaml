description: A whole game. Keep a tavern open for a night, while a director decides what comes through the door.
tick: 1s
duration: 1h

plugins:
  calendar: {start: "2030-05-03 18:00", rate: 10}

  map:
    grid: |
      ####################
      #bbbb..........#.pp#
      #..............+...#
      #..tt...tt...tt#####
      #..............#
      #..tt...tt...tt#
      #######+########
      ~~~~~~...S
    areas: {Bar: b, Tables: t, Privy: p, Hall: {room: t}}
    points: {Street: S}

  movement: {}

  needs:
    thrift: 30 / (purse + 1)                      # The poor go further for a cheap drink.
    needs:
      bladder: {rate: 0.05 + drunk / 400, at_limit: [bladder = 0; tavern.mess += 10, {say: Someone could not wait}]}
      thirst: {rate: 0.5, trigger: 50, at_limit: [angry = true, {say: A guest has waited too long for a drink}]}
      drunk: {rate: -0.05}
    spots:
      Bar:
        at: Bar
        if: purse >= 1
        satisfies: {thirst: 3, drunk: -1}
        price: 1
        stock: tavern.ale
        portion: 10s
        each_portion: paid := min(purse, 1); purse -= paid; tavern.money += paid
      Table:                                      # Dearer, and only as quick as the staff.
        at: Tables
        if: purse >= 2
        satisfies: {thirst: 3, drunk: -0.5}
        price: 2
        stock: tavern.ale
        portion: 10s
        each_portion: paid := min(purse, 2); purse -= paid; tavern.money += paid
        needs_help: true
        patience: 40s
      Privy: {at: Privy, satisfies: {bladder: 5}}

  trees:
    files: [tavern.xml]
    effects:
      Leave: {remove: self}
      Punch: [other.angry = other.angry or (other.archetype == 'Guest' and chance(0.3)); tavern.mess += 2]
      Eject: [other.angry = false; other.purse = 0, {say: "{name} throws out a brawler"}]

  tables:
    globals:
      tavern: {money: 20, ale: 60, mess: 0}
    tables:
      agents:
        columns: {archetype: symbol, purse: 0, angry: false, other: id of agents}
        rows: [{archetype: Server, name: Nell}, {archetype: Guest, count: 4}]
    archetypes:
      Guest: {set: {tree: Guest, position: place('Street'), purse: "random_int(4, 16)", thirst: "random(30, 60)"}}
      Server: {set: {tree: Server, position: place('Hall'), speed: 2}}
    rules:
      staff: {table: agents, if: archetype == 'Server', do: thirst = 0; bladder = 0}
      regulars: {every: 1min, if: chance(1 - tavern.mess / 100), do: {spawn: Guest}}
      landlord:                                   # Take this rule out to play for yourself, from the monitor.
        every: 30s
        do:
          - {command: tavern.restock, if: tavern.ale < 15 and tavern.money >= 10}
          - {command: tavern.hire, if: "tavern.money >= 70 and count(agents, archetype == 'Server') < 2"}
    commands:
      tavern.restock:
        help: Buy a keg of 25 pints for 10
        refuse: {Not enough money: tavern.money < 10}
        do: tavern.money -= 10; tavern.ale += 25
      tavern.hire:
        help: Hire a server for 40
        refuse: {Not enough money: tavern.money < 40}
        do: [tavern.money -= 40, {spawn: Server, set: {name: Tom}}, {say: Tom puts on an apron}]
    outcomes:
      money: tavern.money
      mess: tavern.mess
    end:
      The tavern is wrecked: tavern.mess >= 200
      Closing time: calendar.hour == 2

  formula:                                        # What the director watches.
    Crowd: {value: "count(agents, archetype == 'Guest')", scale: 5}
    Trouble: {value: "count(agents, angry)", scale: 1}

  events:                                         # What it can send, and what each should do to those.
    Coach: {text: A coach party arrives, chaos: {Crowd: 8}, cooldown: 5min, start: {spawn: Guest, count: 8}}
    Insult:
      text: Words are exchanged
      chaos: {Trouble: 2}
      cooldown: 2min
      if: Crowd >= 4
      start: {change: agents, where: archetype == 'Guest', count: 2, run: angry = true}
    Watch:
      text: The night watch looks in
      chaos: {Trouble: -3, Crowd: -2}
      cooldown: 4min
      start: {change: agents, where: angry, run: angry = false; purse = 0}

  story:                                          # How a night should feel.
    beats:
      Quiet: {goal: {Crowd: [3, 8], Trouble: 0}, lasts: 6min}
      Rush: {goal: {Crowd: [12, 20], Trouble: 0}, lasts: 5min}
      Brawl: {goal: {Trouble: [2, 5]}, lasts: 3min}
    stories:
      Evening: [Quiet, Rush, Brawl]

  director: {first_decision: 1min, every: 15s, gap: 1min}

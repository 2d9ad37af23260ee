description: A game's own rules. Hens lay by day, foxes come by night, and the player buys hens until ten are kept.
tick: 1s
duration: 30min

plugins:
  calendar: {start: "2030-04-01 06:00", day_length: 2min}

  tables:
    globals:
      farm: {eggs: 0}
    tables:
      birds:
        columns: {archetype: symbol, fertility: 0}
        rows: [{archetype: Hen, count: 4}]

    archetypes:                                   # Named kinds of row, for content and for world.spawn.
      Hen: {table: birds, set: {fertility: "random(0.1, 0.3)"}}

    rules:
      laying: {table: birds, every: 5s, if: not calendar.night and chance(fertility), do: farm.eggs += 1}
      foxes:
        every: 10s
        if: calendar.night and chance(0.1)
        do: [{remove: birds, count: 1}, {say: "A fox takes a hen on {calendar.weekday}"}]
      market:                                     # A rule can play the player's part, through the same command.
        every: 30s
        if: farm.eggs >= 12
        do: {command: farm.buy}

    commands:                                     # Served like any other, and a button on the monitor.
      farm.buy:
        help: Trade a dozen eggs for a hen
        refuse: {Not enough eggs: farm.eggs < 12}
        do: [farm.eggs -= 12, {spawn: Hen}, {say: "A hen is bought, which makes {count(birds)}"}]

    outcomes:
      hens: count(birds)
      days: calendar.days
    end:
      The flock is ten strong: count(birds) >= 10
      The foxes have won: count(birds) == 0

description: The director starts your event whenever the ship is too cool for the story.
tick: 10s
duration: 30min
plugins:
  my_plugin: {}
  tables:
    tables:
      rooms:
        columns: {name: symbol, heat: 0}
        rows: [{name: Galley}, {name: Hold}]
    rules:
      cooling: {table: rooms, do: heat *= 0.98}
  formula:
    Heat: {value: "sum(rooms, heat)", scale: 50, range: [0, 1000]}
  director: {first_decision: 1min, every: 30s, gap: 2min}
  events:
    SmallFire: {chaos: {Heat: 30}, duration: 1min, plugin: my_plugin}
    Blaze: {chaos: {Heat: 120}, duration: 1min, plugin: my_plugin, with: {heating: 2}}
  story:
    beats:
      Ablaze: {goal: {Heat: 100}, lasts: 30min}
    stories:
      FireSeason: [Ablaze]

description: The director keeps a park lived-in, by the measure of your metric.
tick: 10s
duration: 30min
plugins:
  my_plugin: {rots_after: 5min}
  tables:
    tables:
      litter:
        columns: {age: 0}
    rules:
      ageing: {table: litter, do: age += dt}
  director: {first_decision: 0s, every: 30s, gap: 2min}
  events:
    Picnic: {chaos: {Mess: 10}, start: {spawn: litter, count: 10}}
    Sweepers: {chaos: {Mess: -20}, start: {remove: litter, count: 10}}
  story:
    beats:
      LivedIn: {goal: {Mess: 25}, lasts: 30min}
    stories:
      Afternoon: [LivedIn]

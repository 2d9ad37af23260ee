description: The director follows your story.
tick: 10s
duration: 40min
plugins:
  my_plugin: {metric: Danger, lasts: 5min, growth: 20}
  tables:
    tables:
      wolves:
        columns: {strength: 10}
  formula:
    Danger: {value: "sum(wolves, strength)", scale: 20, range: [0, 500]}
  director: {first_decision: 0s, every: 30s, gap: 1min}
  events:
    Wolves: {chaos: {Danger: 20}, start: {spawn: wolves, count: 2}}
    Hunters: {chaos: {Danger: -30}, start: {remove: wolves, count: 3}}

# A directed round on a station of 50, in whichever mode the scenario names.
include: [metrics.yaml, events.yaml, stories.yaml, learned.yaml]
tick: 1s
duration: 90min
plugins:
  station:
    crew: {security: 6, medical: 5, engineering: 4, atmospherics: 4, science: 4, kitchen: 3, janitorial: 2, civilian: 22}
  director:
    first_decision: 2min
    every: 30s
    gap: [90s, 150s]
    variety: 14   # few events are open early on, so it takes a strong push to vary the openings

# The director of game.py. The game reports both metrics, and carries out the events.
tick: 30s
duration: 1h
plugins:
  director:
    first_decision: 0s
    every: 30s
    gap: 2min
    metrics:
      Wolves: {from: host, scale: 4}
      Wounded: {from: host, scale: 6}
  events:
    LoneWolf: {chaos: {Wolves: 1, Wounded: 1}}
    WolfPack: {chaos: {Wolves: 5, Wounded: 3}, cooldown: 4min}
    Hunters: {chaos: {Wolves: -4}, cooldown: 4min}
    Healer: {chaos: {Wounded: -5}, cooldown: 6min}
  story:
    beats:
      Day: {goal: {Wolves: 0, Wounded: 0}, lasts: 10min}
      Night: {goal: {Wolves: 8, Wounded: 5}, lasts: 10min}
    stories:
      Winter: [Day, Night]

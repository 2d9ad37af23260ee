# The director's side of the example games. The game measures its own chaos, and carries events out itself.
tick: 1s
plugins:
  director:
    first_decision: 10s
    every: 10s
    gap: 1min
    metrics:
      Hostile: {from: host, scale: 40}
  events:
    Scouts: {chaos: {Hostile: 20}}
    Raiders: {chaos: {Hostile: 60}, cooldown: 5min}
    Reinforcements: {chaos: {Hostile: -40}, cooldown: 3min}
  story:
    beats:
      Peace: {goal: {Hostile: 0}, lasts: 5min, recovery: true}
      Attack: {goal: {Hostile: 80}, lasts: 5min}
    stories:
      Raid: [Peace, Attack]

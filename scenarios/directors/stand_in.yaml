# A game that measures its own chaos, tried out with no game: a stand-in world makes up the measurements.
# Take `stand_in` away, and the same file directs the real one through `director.measure`.
#   tumult sweep directors/stand_in --seeds 1..100 --vary plugins.director.gap=1min,2min,4min --out tuning
description: Tuning a host-measured game against a stand-in world
seed: 1
tick: 30s
duration: 90min
plugins:
  director:
    stand_in: {noise: 0.02, luck: 0.25, recovery: 6min}
    gap: 2min
    metrics:
      Monsters: {from: host, scale: 10, range: [0]}
      Wounds: {from: host, scale: 100, range: [0], limit: 400}
  events:
    Rats: {chaos: {Monsters: 4, Wounds: 15}, cooldown: 5min}
    Wolves: {chaos: {Monsters: 8, Wounds: 60}, cooldown: 10min}
    Ogre: {chaos: {Monsters: 14, Wounds: 150}, cooldown: 20min, earliest: 20min, warning: 1min}
    Rangers: {chaos: {Monsters: -10}, cooldown: 10min}
    Healer: {chaos: {Wounds: -120}, cooldown: 10min}
  story:
    beats:
      Travel: {goal: {Monsters: [1, 4], Wounds: {at_most: 50}}, lasts: 8min}
      Ambush: {goal: {Monsters: 10 + round_time / 10min}, lasts: 6min}   # a little harder each time
      Camp: {goal: {Monsters: 0, Wounds: 0}, lasts: 8min, end_if_all_better: {Monsters: 2, Wounds: 30}}
    stories:
      Journey: [Travel, Ambush, Camp]

# Four survivors under a director in the manner of Left 4 Dead's. A real game would report Intensity `from: host`.
#   tumult run directors/left4dead
description: Mobs, peaks and rests, paced by a meter of the survivors' stress
include: [../../configs/directors/left4dead.yaml]
seed: 1
tick: 1s
duration: 20min
plugins:
  tables:
    globals:
      horde: {infected: 0}
    tables:
      survivors:
        columns: {harm: 0}
        rows: [{count: 4}]
    rules:
      bites: {table: survivors, do: "harm = horde.infected > 0 and chance(0.5) ? random(0, 0.008) * horde.infected : 0"}
      shots: {do: "horde.infected = max(0, horde.infected - random_int(0, 2))"}
  formula:
    Intensity: max(survivors, harm)
  events:
    Mob: {start: horde.infected += size}

# Ninety minutes aboard a space station, with a director that likes a fight.
#   tumult run station/combat --seed 7
#   tumult sweep station/combat --seeds 1..100 --vary plugins.director.policy=planner,greedy,random --out tuning
description: A crew of 50, and a director that builds up to attacks and then sends help
include: [../../configs/station/round.yaml]
seed: 1
plugins:
  director: {mode: CombatDynamic}

# The same station as combat.yaml, with a director that prefers science and repairs to fighting.
description: A crew of 50, and a director that keeps every department gently busy
include: [../../configs/station/round.yaml]
seed: 1
plugins:
  director: {mode: CalmDynamic}

test:
  seeds: 1..8
  variations:
    calm: {plugins.director.policy: greedy}
    combat: {plugins.director.policy: greedy, plugins.director.mode: CombatDynamic}
expect:
  Fewer die than in a combat round: mean(calm, deaths) < mean(combat, deaths)

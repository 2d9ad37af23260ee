# The same station as combat.yaml, with a director that prefers science and repairs to fighting.
description: A crew of 50, and a director that keeps every department gently busy
include: [../../configs/station/round.yaml]
seed: 1
plugins:
  director: {mode: CalmDynamic}

# A growing colony, and two storytellers in the manner of RimWorld's, side by side.
#   tumult run directors/rimworld
description: Cassandra's cycle and Randy's whims, with threats that grow with the colony
include: [../../configs/directors/rimworld.yaml]
seed: 1
tick: 1h
duration: 60d
plugins:
  tables:
    globals:
      colony: {wealth: 14000, colonists: 3}
    rules:
      work: {do: colony.wealth += 15 * colony.colonists}
      births: {every: 10d, do: colony.colonists += 1}
    outcomes:
      wealth: colony.wealth
  events:
    Raid: {start: colony.wealth -= size}
    CargoPods: {start: colony.wealth += 500}

description: A thief drives through the gate and shoots his way to the computers.
include: [../../configs/compound/compound.yaml]
plugins:
  tables:
    archetypes:
      Intruder: {set: {tree: Gunfight}}

test:
  seeds: 1..16
  variations:
    cowards: {plugins.utility.traits.bravery.mean: 0.2}
    heroes: {plugins.utility.traits.bravery.mean: 0.8}
expect:
  It sometimes works and sometimes fails: 0 < mean(runs, stolen) < 1
  Cowards flee: mean(cowards, fled) > mean(heroes, fled) + 0.5

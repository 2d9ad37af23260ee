description: A thief offers the guard at the gate money for a pass.
include: [../../configs/compound/compound.yaml]
plugins:
  tables:
    archetypes:
      Intruder: {set: {tree: Bribe}}

test:
  seeds: 1..16
  variations:
    greedy: {plugins.utility.traits.greed.mean: 0.8}
    honest: {plugins.utility.traits.greed.mean: 0.2}
expect:
  It sometimes works and sometimes fails: 0 < mean(runs, stolen) < 1
  Greed makes bribes work: mean(greedy, stolen) > mean(honest, stolen) + 0.25

description: A thief cuts the floodlights and creeps past the guards.
include: [../../configs/compound/compound.yaml]
plugins:
  tables:
    archetypes:
      Intruder: {set: {tree: Stealth}}

test: {seeds: 1..16}
expect:
  It sometimes works and sometimes fails: 0 < mean(runs, stolen) < 1

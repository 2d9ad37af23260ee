description: An accomplice flirts over the fence while a thief creeps in.
include: [../../configs/compound/compound.yaml]
plugins:
  tables:
    archetypes:
      Intruder: {set: {tree: Charm}}
      Accomplice: {set: {tree: Flirt}}

test: {seeds: 1..16}
expect:
  It sometimes works and sometimes fails: 0 < mean(runs, stolen) < 1

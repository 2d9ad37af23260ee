description: A thief blows up one side of the fence and comes in from another.
include: [../../configs/compound/compound.yaml]
plugins:
  tables:
    archetypes:
      Intruder: {set: {tree: Explosives}}

test:
  seeds: 1..16
  variations:
    stealth: {plugins.tables.archetypes.Intruder.set.tree: Stealth}
expect:
  It sometimes works and sometimes fails: 0 < mean(runs, stolen) < 1
  It raises more alarms than stealth: mean(runs, alarms) > mean(stealth, alarms)

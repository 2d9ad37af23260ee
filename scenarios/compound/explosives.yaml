description: A thief blows up one side of the fence and comes in from another.
include: [../../configs/compound/compound.yaml]
plugins:
  tables:
    archetypes:
      Intruder: {set: {tree: Explosives}}

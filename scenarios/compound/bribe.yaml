description: A thief offers the guard at the gate money for a pass.
include: [../../configs/compound/compound.yaml]
plugins:
  tables:
    archetypes:
      Intruder: {set: {tree: Bribe}}

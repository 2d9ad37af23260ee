description: A thief drives through the gate and shoots his way to the computers.
include: [../../configs/compound/compound.yaml]
plugins:
  tables:
    archetypes:
      Intruder: {set: {tree: Gunfight}}

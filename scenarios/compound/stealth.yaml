description: A thief cuts the floodlights and creeps past the guards.
include: [../../configs/compound/compound.yaml]
plugins:
  tables:
    archetypes:
      Intruder: {set: {tree: Stealth}}

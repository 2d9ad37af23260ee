description: The same voyage with no guards
include: [voyage.yaml]
plugins:
  tables:
    globals:
      voyage: {guards: 0, quota: 0}   # With no quota, it sails all three legs however few arrive.

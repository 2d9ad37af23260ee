description: The same voyage with no guards
include: [../../configs/mutiny/ship.yaml, ../../configs/mutiny/captain.yaml, ../../configs/mutiny/invariants.yaml]
plugins:
  tables:
    globals:
      voyage: {guards: 0, quota: 0}   # With no quota, it sails all three legs however few arrive.

test: {seeds: 1..10}
expect:
  Most prisoners escape: mean(runs, escaped) >= 24

description: A prison ship sails three legs under a sensible captain
include: [../../configs/mutiny/ship.yaml, ../../configs/mutiny/captain.yaml, ../../configs/mutiny/invariants.yaml]

test: {seeds: 1..10}
expect:
  The voyage pays: mean(runs, profit) > 0
  Most prisoners arrive: mean(runs, delivered) > 24
  A few escape: 0 < mean(runs, escaped) < 12
  Hardly anyone dies: mean(runs, deaths) < 2
  There are protests: mean(runs, protests) > 0

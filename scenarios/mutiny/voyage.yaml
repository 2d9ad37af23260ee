description: A prison ship sails three legs under a sensible captain
include: [../../configs/mutiny/ship.yaml, ../../configs/mutiny/captain.yaml]

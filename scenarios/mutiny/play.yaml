description: The voyage with no captain but you; docs/mutiny.md says how to play
include: [../../configs/mutiny/ship.yaml]

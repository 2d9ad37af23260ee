description: The directed voyage with no captain but you; docs/mutiny.md says how to play
include:
  - ../../configs/mutiny/ship.yaml
  - ../../configs/mutiny/directed/shifts.yaml
  - ../../configs/mutiny/directed/reactions.yaml
  - ../../configs/mutiny/directed/director.yaml
  - ../../configs/mutiny/directed/tastes.yaml
plugins:
  tables:
    views:
      Your answer is wanted: {kind: prompt, command: packages.waiting, with: {profile: captain, package: business}}

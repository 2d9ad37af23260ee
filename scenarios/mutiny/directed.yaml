description: The voyage under a director, with shifts, senses, and a captain whose tastes it learns
include:
  - ../../configs/mutiny/ship.yaml
  - ../../configs/mutiny/captain.yaml
  - ../../configs/mutiny/directed/shifts.yaml      # schedule
  - ../../configs/mutiny/directed/reactions.yaml   # senses and utility
  - ../../configs/mutiny/directed/director.yaml    # metrics, events and the story
  - ../../configs/mutiny/directed/tastes.yaml      # memes and packages
plugins:
  tables:
    rules:
      captain_watches: null   # The alarm is now one of his choices.
  packages:
    players:   # Who answers the offers. In mutiny/play_directed, you do.
      name: captain
      tastes: {discipline: 2}   # or comfort, or daring
      play: [business]
      every: 5s
      judge: chandler

description: The voyage under a director, with shifts, senses, and a captain whose tastes it learns
include:
  - voyage.yaml
  - ../../configs/mutiny/directed/shifts.yaml      # schedule
  - ../../configs/mutiny/directed/reactions.yaml   # senses and utility
  - ../../configs/mutiny/directed/director.yaml    # metrics, events and the story
  - ../../configs/mutiny/directed/tastes.yaml      # memes and packages
plugins:
  packages:
    players:   # Who answers the offers. Set it to null to answer them yourself.
      name: captain
      tastes: {discipline: 2}   # or comfort, or daring
      play: [business]
      every: 5s
      judge: chandler

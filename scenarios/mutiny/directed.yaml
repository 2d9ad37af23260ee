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

test:
  seeds: 1..5
  variations:
    lottery: {plugins.director.policy: random, plugins.director.gap: 100s}
    no_events: {plugins.director.measure_only: true}
    no_night_watch: {plugins.schedule.plans.NightWatch: [{spot: Quarters, do: rest}]}
    bold: {plugins.packages.players.tastes: {daring: 2}}
    unheeded: {plugins.memes.lean: 1}   # The director ignores the captain's profile.
    bold_unheeded: {plugins.packages.players.tastes: {daring: 2}, plugins.memes.lean: 1}
expect:
  The director sends trouble and relief: mean(runs, storms) > 0 and mean(runs, casks) > 0 and mean(runs, crates) > 0
  The lottery sends about as many events: abs(mean(lottery, events) - mean(runs, events)) <= 6
  Unrest is in its band more than under a lottery: mean(runs, in_band) > mean(lottery, in_band) + 0.2
  Unrest is in its band more than with no events: mean(runs, in_band) > mean(no_events, in_band) + 0.2
  The error is under a third of the lottery's: mean(runs, goal_error) < mean(lottery, goal_error) / 3
  The error is under a third of that with no events: mean(runs, goal_error) < mean(no_events, goal_error) / 3
  The night watch prevents escapes: mean(no_night_watch, escaped) > mean(runs, escaped) + 2
  A stern captain's guards strike more: mean(runs, blows) > 1.5 * mean(bold, blows)
  A bold captain meets more storms: mean(bold, storms) > 1.5 * mean(runs, storms)
  A bold captain earns more: mean(bold, profit) > 1.5 * mean(runs, profit)
  Each captain is sent more of his own sort of trouble: >
    (mean(runs, casks) + mean(bold, storms)) / (mean(runs, events) + mean(bold, events))
    > (mean(unheeded, casks) + mean(bold_unheeded, storms)) / (mean(unheeded, events) + mean(bold_unheeded, events)) + 0.03

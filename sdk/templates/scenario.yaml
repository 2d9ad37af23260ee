# A small game and a director that paces it. Things to try:
#   tumult run THIS_FILE --report round.html
#   tumult run THIS_FILE --set plugins.director.policy=random
#   tumult sweep THIS_FILE --seeds 1..200 --vary plugins.director.policy=planner,greedy,random --out sweep
description: Wolves come to a village, and the villagers drive them off.
tick: 10s
duration: 60min

plugins:
  # The game: its state, and the rules that change it.
  tables:
    tables:
      wolves:
        columns: {strength: 10}
    rules:
      driven_off: {table: wolves, every: 1min, if: chance(0.1), do: {remove: self}}
    outcomes:
      wolves_left: count(wolves)

  # What the director measures.
  formula:
    Danger: {value: "sum(wolves, strength)", scale: 20, range: [0, 500]}

  director:
    first_decision: 1min
    every: 30s
    gap: 2min

  # What it may send. `chaos` is your guess at the effect; `start` is what really happens.
  events:
    LoneWolf:
      chaos: {Danger: 10}
      text: A wolf prowls by the fence
      start: {spawn: wolves}
    WolfPack:
      chaos: {Danger: 40}
      text: A pack comes down from the hills
      cooldown: 8min
      start: {spawn: wolves, count: "random_int(3, 5)"}
    Hunters:
      chaos: {Danger: -30}
      text: Hunters pass through
      cooldown: 6min
      start: {remove: wolves, count: 3}

  # What it aims for, beat by beat.
  story:
    beats:
      Calm: {goal: {Danger: [0, 10]}, lasts: 8min}
      Siege: {goal: {Danger: 60}, lasts: 8min, end_if_any_worse: {Danger: 120}}
      Relief: {goal: {Danger: 0}, lasts: 6min, recovery: true}
    stories:
      HardWinter: [Calm, Siege, Relief]

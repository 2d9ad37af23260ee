# Pacing after Left 4 Dead: build up until the players are stressed, hold the peak, let it fade, then give them a rest.
# It needs a metric called Intensity, each reading of which is the harm done since the last; 1 is as much as they bear.
plugins:
  director:
    policy: random
    every: 1s
    gap: [90s, 180s]
    metrics:
      Intensity: {range: [0, 1], meter: {hold: 5s, decay: 30s}}
  events:
    Mob: {text: A mob pours in, size: "random_int(10, 30)", chaos: {Intensity: 0.04}}
  story:
    beats:
      BuildUp: {goal: {Intensity: 1}, lasts: open, at_least: 15s, end_if_any_worse: {Intensity: 0.9}}
      Sustain: {goal: {Intensity: 1}, lasts: [3s, 5s]}
      Fade: {goal: {Intensity: 0}, lasts: open, quiet: true, end_if_all_better: {Intensity: 0.5}}
      Relax: {goal: {Intensity: 0}, lasts: [30s, 45s], quiet: true}
    stories:
      Campaign: [BuildUp, Sustain, Fade, Relax]

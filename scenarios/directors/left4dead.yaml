# Four survivors under a director in the manner of Left 4 Dead's. A real game would report Intensity `from: host`.
#   tumult run directors/left4dead
description: Mobs, peaks and rests, paced by a meter of the survivors' stress
include: [../../configs/directors/left4dead.yaml]
seed: 1
tick: 1s
duration: 20min
plugins:
  tables:
    globals:
      horde: {infected: 0}
    tables:
      survivors:
        columns: {harm: 0}
        rows: [{count: 4}]
    rules:
      bites: {table: survivors, do: "harm = horde.infected > 0 and chance(0.5) ? random(0, 0.008) * horde.infected : 0"}
      shots: {do: "horde.infected = max(0, horde.infected - random_int(0, 2))"}
  formula:
    Intensity: max(survivors, harm)
  events:
    Mob: {start: horde.infected += size}

test:
  seeds: 1
  variations:
    hour: {duration: 1h}
  records:
    beats: {topic: story.beat, in: hour}
    mobs: {topic: event.start, in: hour}
expect:
  The beats go round in order: >
    all(beats, beat == (previous.beat == 'BuildUp' ? 'Sustain' : previous.beat == 'Sustain' ? 'Fade'
    : previous.beat == 'Fade' ? 'Relax' : 'BuildUp'))
  A build-up takes at least 15 s: all(beats, next.time - time >= 15s, beat == 'BuildUp' and next)
  A peak is held for 3 to 5 s: all(beats, 3s <= next.time - time <= 5s, beat == 'Sustain' and next)
  It fades within two minutes: all(beats, 1s <= next.time - time <= 2min, beat == 'Fade' and next)
  A rest lasts 30 to 45 s: all(beats, 30s <= next.time - time <= 45s, beat == 'Relax' and next)
  There are over ten peaks an hour: count(beats, beat == 'Sustain') > 10 * count(hour)
  A peak is intense: {always: "all(directors, Intensity > 0.9, beat == 'Sustain')", in: hour}
  No mob comes in a fade or a rest: >
    all(mobs as mob, any(beats, seed == mob.seed and (beat == 'BuildUp' or beat == 'Sustain')
    and time <= mob.time and not (next and next.time <= mob.time)))
  A mob is 10 to 30 strong: all(mobs, 10 <= size <= 30)
  Mobs are 90 to 200 s apart: "all(mobs, 90s <= time - (previous ? previous.time : -90s) <= 200s)"

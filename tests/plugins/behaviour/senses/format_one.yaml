# format_one.save is this after 0.5 s, as release 1.0.0 saved it: Near has beliefs, and the bang is on its way to Far.
tick: 100ms
plugins:
  senses:
    geometry: open
    memory: 4
    sights: {Thief: {if: name == 'Thief'}}
    stimuli: {Bang: {heard: 500, habituation: 1}}
  tables:
    tables:
      agents:
        rows: [{name: Near}, {name: Far, position: [-400, 0, 0]}, {name: Thief, position: [10, 2, 0]}]
    rules:
      bang: {if: tick < 2, do: {send: stimuli, set: {kind: Bang, at: [0, 20, 0], amount: 7}}}

# What a citizen notices, wants and does.
include: [../utility/people.yaml]
plugins:
  senses:
    sight_range: 10
    memory: 8
    sights:
      Person: {remembered: 2s}
    stimuli:
      Hello: {heard: 5, importance: 2, remembered: 3s}
      Music: {heard: 25, importance: 2, remembered: 10s, habituation: 0.3}
      Shouting: {heard: 30, seen: 10, importance: 3, remembered: 10s, habituation: 0.2}

  utility:
    narrate: false
    behaviours:
      Citizen:
        activities:
          Stroll: {gains: {excitement: 6}, pays: false}
          Eat: {gains: {food: 60}, if: food > 65, pays: false}
          Rest: {gains: {sleep: 40}, if: sleep > 70, pays: false}
          Busk: {gains: {financial: 40}, if: urge == 'busk'}
          Quarrel: {gains: {respect: 40}, if: urge == 'quarrel'}
          Leave: {gains: {respect: 100}, if: activity == 'go home', pays: false}
        responses:
          Person:
            Greet: {gains: {sex: 15}, scale: "ramp(distance, 4, 1)", if: visible and sex > 50}
          Hello:
            Chat: {gains: {sex: 10, respect: 1}, scale: "ramp(distance, 4, 1)"}
          Music:
            Listen: {gains: {excitement: 15}, scale: "ramp(distance, 30, 5)", again: 2min}
          Shouting:
            Watch: {gains: {excitement: 20, safety: -15}, scale: "ramp(distance, 35, 5)", again: 1min}
            Flee: {gains: {safety: 25, respect: -5}, scale: "ramp(distance, 25, 5)", again: 20s}

  trees: {files: [citizen.xml]}

  tables:
    tables:
      agents:
        columns:
          urge: {type: symbol, help: What an event has put it up to}
          dawdle: {type: f32, help: Seconds before its first stroll}
          breath: {type: f32, help: Seconds between its songs or shouts}
    archetypes:
      Citizen:
        set:
          tree: Citizen
          dawdle: random(0, 20)
          breath: random(2, 6)
          facing: ["random(-1, 1)", "random(-1, 1)"]
          food: random(0, 65)
          sleep: random(0, 70)
          sex: random(35, 50)
          excitement: random(20, 60)

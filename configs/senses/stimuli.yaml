# Stimuli for a game of guards and intruders. Ranges are metres in the open.
# The two alarms report the sights below: change their `if` to suit your game.
plugins:
  senses:
    sights:
      Intruder: {if: archetype == 'Intruder' and alive, importance: 3, remembered: 45s}
      Body: {if: not alive, importance: 2, remembered: 10min}
    stimuli:
      Gunshot: {heard: 500, seen: 500, glows: true, importance: 2, remembered: 45s, habituation: 0.1}
      Explosion: {heard: 2000, seen: 1000, glows: true, importance: 3, remembered: 1min, habituation: 0.2}
      CarCrash: {heard: 200, seen: 200, importance: 2, remembered: 1min}
      GunAimed: {seen: 40, importance: 3, remembered: 15s}
      NearMiss: {heard: 6, importance: 3, remembered: 15s}
      Ricochet: {heard: 40, seen: 15, glows: true, remembered: 15s, habituation: 0.2}
      Grunt: {heard: 15, habituation: 0.3}
      Footfall: {heard: 8, importance: 0, remembered: 15s, habituation: 0.1, recovery: 20s}
      LightsOut: {seen: 100, glows: true, all_round: true, remembered: 1min, habituation: 1, recovery: 10min}
      Bribe: {seen: 8, glows: true, all_round: true, importance: 2}
      Flirt: {heard: 25, seen: 25, remembered: 1min, habituation: 0.1}
      Siren:
        heard: 400
        reports: [Intruder, Body, Gunshot, Explosion, CarCrash, GunAimed, Bribe]
        importance: 2
        remembered: 1min
        habituation: 0.5
      BodyFound: {heard: 100, reports: [Body], relays: 0, importance: 2, remembered: 1min}

# What can happen to the station. `start` changes the world; `chaos` only tells the director what to expect of it.
# `tumult calibrate station/combat` measures how true that is.
plugins:
  meteors: {}
  events:
    # Science
    AnomalySpawn:
      text: Two anomalies tear open and begin to grow
      chaos: {Anomaly: 100}
      cooldown: 10min
      tags: [science]
      start: {spawn: anomalies, count: 2, set: {severity: 0.15, instability: "random(600, 800)"}}
    BluespaceArtifact:
      text: An artifact blinks aboard, humming louder and louder
      chaos: {Anomaly: 50}
      cooldown: 10min
      tags: [science]
      start: {spawn: anomalies, set: {severity: 0.1, instability: "random(900, 1200)"}}
    BluespaceLocker:
      text: Lockers start to swap their contents
      chaos: {Anomaly: 40}
      cooldown: 10min
      tags: [science]
      start: {spawn: anomalies, count: 4, set: {severity: "random(0.4, 0.6)"}}

    # Engineering
    BreakerFlip:
      text: Breakers trip across the station
      chaos: {Power: 24}
      min_players: 15
      cooldown: 10min
      tags: [engineering]
      start: {change: rooms, where: powered, count: 6, run: "short_circuit += random(200, 300)"}
    PowerGridCheck:
      text: Half the grid shuts down for a check
      chaos: {Power: 44}
      cooldown: 15min
      warning: 30s
      tags: [engineering]
      start: {change: rooms, where: powered, count: 11, run: "blackout += random(5min, 7min)"}
    GasLeak:
      text: A gas main bursts and catches fire
      chaos: {Atmos: 70, Medical: 5}
      earliest: 10min
      min_players: 5
      cooldown: 10min
      tags: [engineering]
      start:
        - {change: rooms, where: leak == 0, count: 4, run: "leak += random(200, 300)"}
        - {change: rooms, where: leak > 0, count: 1, run: fire += 200}
    MeteorSwarm:
      text: Meteors hammer the hull
      chaos: {Power: 24, Atmos: 90, Medical: 25}
      earliest: 30min
      min_players: 10
      cooldown: 20min
      warning: 30s
      duration: 2min
      tags: [engineering]
      plugin: meteors
      with: {count: 7, spread: 1min}
    SolarFlare:
      text: A solar flare scrambles airlocks and trips a few circuits
      chaos: {Security: 20, Power: 12}
      cooldown: 15min
      tags: [engineering]
      start:
        - {change: doors, where: not firelock and not hacked, count: 4, run: "tampering += random(200, 300)"}
        - {change: rooms, where: powered, count: 3, run: "blackout += random(3min, 5min)"}
    VentClog:
      text: The vents back up and spew lube and grease
      chaos: {Mess: 100}
      earliest: 15min
      min_players: 15
      cooldown: 15min
      tags: [mess]
      start: {spawn: puddles, count: 6, set: {substance: "=pick('lube', 'grease', 'foam')", quantity: 100}}

    # Creatures and antagonists
    KudzuGrowth:
      text: Thorny kudzu takes root
      chaos: {Hostile: 20, Medical: 5}
      earliest: 15min
      min_players: 15
      cooldown: 10min
      tags: [creature]
      start: {spawn: hostiles, count: 2, set: {kind: kudzu, health: 500, rooted: true, remains: sap}}
    SlimesSpawn:
      text: Slimes ooze out of the drains
      chaos: {Hostile: 30, Medical: 10}
      min_players: 15
      cooldown: 10min
      tags: [creature]
      start: {spawn: hostiles, count: 3, set: {kind: slime, health: 300, remains: slime}}
    SpiderSpawn:
      text: Giant spiders crawl out of the vents
      chaos: {Hostile: 48, Friend: 10, Medical: 25}
      earliest: 10min
      min_players: 15
      cooldown: 10min
      tags: [creature]
      start: {spawn: hostiles, count: 4, set: {kind: spider, weapon: 2, health: 250}}
    Saboteur:
      text: A saboteur slips aboard and starts on the airlocks
      chaos: {Hostile: 10, Security: 30}
      cooldown: 15min
      tags: [antagonist]
      start: {spawn: hostiles, set: {kind: saboteur, health: 250, hacks: 2}}
    RevenantSpawn:
      text: A revenant rises, hungry for the wounded
      chaos: {Hostile: 25, Friend: 20, Death: 20, Medical: 15}
      earliest: 45min
      min_players: 20
      cooldown: 30min
      tags: [antagonist]
      start: {spawn: hostiles, set: {kind: revenant, weapon: 15, health: 800, ruthless: true, remains: ectoplasm}}
    DragonSpawn:
      text: A space dragon breaks in with its carp
      chaos: {Hostile: 65, Friend: 30, Death: 20, Medical: 40}
      earliest: 45min
      min_players: 20
      max_occurrences: 1
      warning: 30s
      tags: [creature]
      start:
        - {spawn: hostiles, set: {kind: dragon, weapon: 15, health: 600, ruthless: true}}
        - {spawn: hostiles, count: 4, set: {kind: carp, health: 120}}
    LoneOpsSpawn:
      text: A lone operative shoots a way in
      chaos: {Hostile: 25, Security: 25, Friend: 20, Death: 20, Medical: 15}
      earliest: 45min
      min_players: 10
      cooldown: 30min
      tags: [antagonist]
      start:
        - {spawn: hostiles, set: {kind: operative, weapon: 15, health: 700, ruthless: true}}
        - {change: doors, where: not firelock and not hacked, count: 5, run: tampering += 90}
    ZombieOutbreak:
      text: The dead walk out of the morgue
      chaos: {Hostile: 80, Friend: 40, Death: 40, Medical: 50}
      earliest: 50min
      max_occurrences: 1
      tags: [creature]
      start: {spawn: hostiles, count: 8, set: {kind: zombie, health: 130, ruthless: true, infectious: true}}

    # Help. Supplies speed a department up for as long as they last, and go astray if nobody needs them.
    PizzaPartySmall:
      text: Somebody has ordered pizza
      chaos: {Hunger: -20, Thirst: -10}
      cooldown: 15min
      tags: [help]
      start: stores.meals += 10; stores.drinks += 5
    CateringDrop:
      text: A catering crate arrives
      chaos: {Hunger: -35, Thirst: -35}
      earliest: 10min
      cooldown: 25min
      tags: [help]
      start: stores.meals += 20; stores.drinks += 20
    MedicalDrop:
      text: A crate of medicine arrives
      chaos: {Medical: -30}
      earliest: 10min
      cooldown: 10min
      tags: [help]
      start: stores.medicine += 3000
    ArmouryDrop:
      text: A crate of ammunition and new locks arrives
      chaos: {Hostile: -30, Security: -20}
      earliest: 10min
      cooldown: 10min
      tags: [help]
      start: stores.ammunition += 1500; stores.locks += 800
    RepairDrop:
      text: A crate of cable and spare parts arrives
      chaos: {Power: -20, Atmos: -20}
      earliest: 10min
      cooldown: 10min
      tags: [help]
      start:
        - stores.parts += 1500; stores.sealant += 400
        - {change: rooms, where: blackout > 30s, count: 5, set: {blackout: 30s}}
    HullDrop:
      text: A crate of hull patches and air canisters arrives
      chaos: {Atmos: -60}
      earliest: 10min
      cooldown: 10min
      tags: [help]
      start: stores.sealant += 1500
    JanitorialDrop:
      text: A crate of soap and mops arrives
      chaos: {Mess: -80}
      earliest: 10min
      cooldown: 10min
      tags: [help]
      start: stores.soap += 900
    Reinforcements:
      text: A squad of marines docks for a short tour
      chaos: {Friend: -100, Hostile: -30}
      earliest: 15min
      cooldown: 20min
      warning: 30s
      tags: [help]
      start: {spawn: crew, count: 4, set: {name: A marine, department: security, weapon: 15, stay: 6min}}

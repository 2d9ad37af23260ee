# What can happen to the station. `start` changes the world; `chaos` only tells the director what to expect of it.
# `tumult calibrate station/combat` measures how true that is.
plugins:
  meteors: {}
  events:
    # Science
    AnomalySpawn:
      text: Two anomalies tear open and begin to grow
      chaos: {Anomaly: 105}
      cooldown: 10min
      tags: [science]
      start: {spawn: anomalies, count: 2, set: {severity: 0.15, instability: "random(600, 800)"}}
    BluespaceArtifact:
      text: An artifact blinks aboard, humming louder and louder
      chaos: {Anomaly: 55}
      cooldown: 10min
      tags: [science]
      start: {spawn: anomalies, set: {severity: 0.1, instability: "random(900, 1200)"}}
    BluespaceLocker:
      text: Lockers start to swap their contents
      chaos: {Anomaly: 41}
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
      chaos: {Atmos: 70, Medical: 12}
      earliest: 10min
      min_players: 5
      cooldown: 10min
      tags: [engineering]
      start:
        - {change: rooms, where: leak == 0, count: 4, run: "leak += random(200, 300)"}
        - {change: rooms, where: leak > 0, count: 1, run: fire += 200}
    MeteorSwarm:
      text: Meteors hammer the hull
      chaos: {Atmos: 80, Power: 21, Medical: 22}
      earliest: 30min
      min_players: 10
      cooldown: 20min
      warning: 30s
      duration: 2min
      tags: [engineering]
      plugin: meteors
      with: {count: 6, spread: 30s, breach: 180, wiring: 220, injury: 10}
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
      chaos: {Mess: 95}
      earliest: 15min
      min_players: 15
      cooldown: 15min
      tags: [mess]
      start: {spawn: puddles, count: 6, set: {substance: "=pick('lube', 'grease', 'foam')", quantity: 100}}

    # Creatures and antagonists
    KudzuGrowth:
      text: Thorny kudzu takes root
      chaos: {Hostile: 21, Medical: 11}
      earliest: 15min
      min_players: 15
      cooldown: 10min
      tags: [creature]
      start: {spawn: hostiles, count: 2, set: {kind: kudzu, health: 400, rooted: true, remains: sap}}
    SlimesSpawn:
      text: Slimes ooze out of the drains
      chaos: {Hostile: 31, Medical: 16, Mess: 20}
      min_players: 15
      cooldown: 10min
      tags: [creature]
      start: {spawn: hostiles, count: 3, set: {kind: slime, health: 250, remains: slime}}
    SpiderSpawn:
      text: Giant spiders crawl out of the vents
      chaos: {Hostile: 48, Medical: 26, Mess: 36, Friend: 6}
      earliest: 10min
      min_players: 15
      cooldown: 10min
      tags: [creature]
      start: {spawn: hostiles, count: 4, set: {kind: spider, weapon: 2, health: 200}}
    Saboteur:
      text: A saboteur slips aboard and starts on the airlocks
      chaos: {Security: 34, Hostile: 10}
      cooldown: 15min
      tags: [antagonist]
      start: {spawn: hostiles, set: {kind: saboteur, health: 250, hacks: 7}}
    RevenantSpawn:
      text: A revenant rises, hungry for the wounded
      chaos: {Hostile: 26, Medical: 19, Death: 22, Friend: 20}
      earliest: 45min
      min_players: 20
      cooldown: 30min
      tags: [antagonist, deadly]
      start: {spawn: hostiles, set: {kind: revenant, weapon: 35, health: 550, ruthless: true, remains: ectoplasm}}
    DragonSpawn:
      text: A space dragon breaks in with its carp
      chaos: {Hostile: 65, Medical: 36, Mess: 28, Friend: 31, Death: 24}
      earliest: 45min
      min_players: 20
      max_occurrences: 1
      warning: 30s
      tags: [creature, deadly]
      start:
        - {spawn: hostiles, set: {kind: dragon, weapon: 30, health: 450, ruthless: true}}
        - {spawn: hostiles, count: 4, set: {kind: carp, health: 90}}
    LoneOpsSpawn:
      text: A lone operative shoots a way in
      chaos: {Hostile: 26, Security: 29, Medical: 18, Death: 26, Friend: 21}
      earliest: 45min
      min_players: 10
      cooldown: 30min
      tags: [antagonist, deadly]
      start:
        - {spawn: hostiles, set: {kind: operative, weapon: 40, health: 500, ruthless: true}}
        - {change: doors, where: not firelock and not hacked, count: 5, run: tampering += 90}
    ZombieOutbreak:
      text: The dead walk out of the morgue
      chaos: {Hostile: 80, Medical: 50, Mess: 70, Friend: 33, Death: 6}
      earliest: 50min
      max_occurrences: 1
      tags: [creature, deadly]
      start: {spawn: hostiles, count: 8, set: {kind: zombie, health: 100, ruthless: true, infectious: true}}

    # Help. Supplies speed a department up for as long as they last, and go astray if nobody needs them.
    PizzaPartySmall:
      text: Somebody has ordered pizza
      chaos: {Hunger: -19, Thirst: -11}
      cooldown: 15min
      tags: [help]
      start: stores.meals += 10; stores.drinks += 5
    CateringDrop:
      text: A catering crate arrives
      chaos: {Thirst: -36, Hunger: -32}
      earliest: 10min
      cooldown: 25min
      tags: [help]
      start: stores.meals += 20; stores.drinks += 20
    MedicalDrop:
      text: A crate of medicine arrives
      chaos: {Medical: -15}
      earliest: 10min
      cooldown: 10min
      tags: [help]
      start: stores.medicine += 3000
    ArmouryDrop:
      text: A crate of ammunition and new locks arrives
      chaos: {Hostile: -17, Security: -14, Medical: -7}
      earliest: 10min
      cooldown: 10min
      tags: [help]
      start: stores.ammunition += 1500; stores.locks += 800
    RepairDrop:
      text: A crate of cable and spare parts arrives
      chaos: {Power: -18, Atmos: -18}
      earliest: 10min
      cooldown: 10min
      tags: [help]
      start:
        - stores.parts += 1500; stores.sealant += 400
        - {change: rooms, where: blackout > 30s, count: 5, set: {blackout: 30s}}
    HullDrop:
      text: A crate of hull patches and air canisters arrives
      chaos: {Atmos: -50}
      earliest: 10min
      cooldown: 10min
      tags: [help]
      duration: 1min
      start: stores.sealant += 1500
      end: {change: rooms, where: leak == 0, set: {air: 1}}
    JanitorialDrop:
      text: A crate of soap and mops arrives
      chaos: {Mess: -33}
      earliest: 10min
      cooldown: 10min
      tags: [help]
      start: stores.soap += 900
    Reinforcements:
      text: A squad of marines docks for a short tour
      chaos: {Friend: -100, Hostile: -10, Security: -9, Medical: -5}
      earliest: 15min
      cooldown: 20min
      warning: 30s
      tags: [help]
      start: {spawn: crew, count: 4, set: {name: A marine, department: security, weapon: 15, stay: 6min}}

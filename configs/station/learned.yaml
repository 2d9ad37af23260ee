# How each metric drifts and when each event's effects arrive, so that the planner need not learn it in every round.
# This is the `director` part of what `tumult calibrate station/combat --from RECORDING...` wrote from 40 rounds, seeds
# 1001 to 1040, half under `greedy` and half under `random`, rounded. Make it again after changing an event.
plugins:
  director:
    learned:
      step: 30s
      spans: [30s, 60s, 90s, 120s, 180s, 240s, 360s, 600s]
      drift:
        Anomaly:
          {rest: 0, steady: -3.43, proportional: -0.0217, finite: -0.0051, joining: 0.787, noise: 0.606, wobble: 0.809,
           from: {Security: -0.0178}}
        Atmos:
          {rest: 0, steady: -1.05, proportional: -0.0673, finite: -0.00279, joining: -1.36, noise: 3.5, wobble: 2.58,
           from: {Power: 0.0277}}
        Death:
          {rest: 0, steady: 0.317, proportional: -0.000202, finite: 0.0111, joining: -0.813, noise: 0.673, wobble: 0.65}
        Friend:
          {rest: -560, steady: 0.0149, proportional: -0.0317, finite: -0.0277, joining: -12.4, noise: 1.05, wobble: 1.05,
           from: {Death: 0.0145}}
        Hostile:
          {rest: 0, steady: -0.746, proportional: -0.0862, finite: -0.242, joining: -0.00545, noise: 1.58, wobble: 4.27}
        Hunger:
          {rest: 0, steady: 0.127, proportional: -0.0124, finite: 0.0227, joining: -0.082, noise: 0.962, wobble: 0.665,
           from: {Thirst: 0.01}}
        Medical:
          {rest: 0, steady: -0.27, proportional: 0.00601, finite: -0.0861, joining: 0.557, noise: 0.417, wobble: 0.711,
           from: {Atmos: 0.0109, Hostile: 0.0168}}
        Mess:
          {rest: 0, steady: 0.168, proportional: -0.0277, finite: -0.254, joining: -0.614, noise: 0.892, wobble: 5.21,
           from: {Hostile: 0.0404, Medical: 0.0275}}
        Power:
          {rest: 0, steady: -0.453, proportional: -0.0446, finite: -0.194, joining: 0.133, noise: 0.73, wobble: 1.48}
        Security:
          {rest: 0, steady: -0.682, proportional: 0.00961, finite: -0.272, joining: 0.823, noise: 0.319, wobble: 2.98,
           from: {Hostile: 0.0167, Medical: 0.00867, Power: -0.00826}}
        Thirst:
          {rest: 0, steady: 0.221, proportional: -0.0267, finite: 0.116, joining: 0.0593, noise: 0.339, wobble: 1.3,
           from: {Hunger: 0.00687, Power: 0.0101}}
      events:
        AnomalySpawn:
          Anomaly: [101.8, 6.1, 3.7, 4.5, 7.6, 7, -0.7, 5.3]
        ArmouryDrop:
          Hostile: [-16.9, -9.1, -1.2, 2.2, -2.1, -4.1, -4.3, -1]
          Medical: [0.1, -1.4, 0.4, -1.1, -0.6, -1.1, -0.1, -0.3]
          Mess: [4.3, 0.2, 0.9, -1.3, 3, 1.5, -1.3, -0.3]
          Security: [-1.4, -0.7, -0.4, -0.5, 0.4, 0, -1.9, -0.3]
          Thirst: [-1.8, -0.5, -0.4, -0.4, -0.3, 0.1, -0.2, -0.6]
        BluespaceArtifact:
          Anomaly: [52, 3.3, 3.3, 2.6, 6.1, 3.9, -3, 9.7]
        BluespaceLocker:
          Anomaly: [40.3, 2.7, 2.9, 1.5, 4.4, 1.3, -5.5, -16.1]
        BreakerFlip:
          Atmos: [0.4, -0.9, 0.2, -0.1, -3.9, -6.3, 0.8, 8.7]
          Power: [24.7, 2, 1.9, 1.7, 2.4, 1.5, 0.7, -4.7]
        CateringDrop:
          Hunger: [-39.2, 0.4, -1.1, -0.7, 1.2, -0.9, -0.5, -0.2]
          Thirst: [-42.5, -0.6, -0.9, 0.1, -0.7, -0.6, 0.4, -0.1]
        DragonSpawn:
          Death: [0.6, -0.2, 0.5, -0.4, 0.9, 2.9, 2, 0.3]
          Friend: [5.1, -7.2, 10, 2.8, 2.4, 6.1, 2.8, 1]
          Hostile: [62.7, 6.4, 1.6, -0.1, -0.7, 2.7, 0, -0.6]
          Medical: [13.1, 4.2, 11.8, 2.6, 1.3, -0.9, 0.7, -1.6]
          Mess: [8.9, 3.4, 6.5, 4.5, 4.3, 9.5, 0.9, 0.5]
        GasLeak:
          Atmos: [74.4, 0.4, -3.8, 5, 6.6, -0.9, -1.8, -16.3]
          Medical: [2.2, 0.9, 0.6, 0.9, 2.3, 1.1, 1.4, 0.4]
        HullDrop:
          Atmos: [-1.9, -3.1, -36.4, -0.8, -3, -1.6, 7.2, -4.2]
          Medical: [-0.2, -0.2, -0.4, -0.4, -0.3, -0.2, -0.6, -1.1]
        JanitorialDrop:
          Mess: [-11.5, -22.7, -5, 0.5, -5.9, 3, 1.3, 2.4]
        KudzuGrowth:
          Hostile: [21.2, 3.1, 4.6, 4.7, 7.5, 4.4, 3.3, -0.3]
          Medical: [1.2, 0.3, 0.3, 0.8, 1.1, 0.8, 0.7, 0.7]
          Security: [0.5, 0.2, 0.5, 1, 1.8, 1.6, 2.4, 0.5]
        LoneOpsSpawn:
          Death: [-0.2, 6.8, 0.2, 5.8, 17.9, 1.9, 6, 0.6]
          Friend: [-0.1, -8.5, 5.5, 18.5, 6.2, 8.1, 24.8, 1.4]
          Hostile: [23.1, 5.7, 0.9, 3.6, 6.8, 1.7, 5.1, 0.3]
          Medical: [3.5, -1.7, 2.1, 7.6, 0.4, -1.6, 17.1, -7.3]
          Security: [23.9, 1.1, 1.1, 2.4, 2.7, 1.2, 3.5, 0]
        MedicalDrop:
          Medical: [-3.1, -1.1, -2, -2.4, -0.3, -0.4, -0.6, -0.3]
        MeteorSwarm:
          Atmos: [43.6, 46.7, 4.7, 5.3, 9.7, 7.4, 3.8, -17]
          Medical: [5.4, 1.7, 1.4, 1.5, 3, 2.4, 4.1, 2.3]
          Power: [22.2, 2.4, 0, 1.2, 2, 1.6, -0.5, 1.6]
          Security: [0.9, 0.1, 1.3, 1.6, 0, -1.5, 0.1, -0.3]
        PizzaPartySmall:
          Hunger: [-20.3, -0.6, -0.2, 0.9, -1.1, 0, 0.1, 3.1]
          Thirst: [-9.8, 0.3, 0.1, -0.3, -0.6, -0.3, -0.6, -0.6]
        PowerGridCheck:
          Hunger: [0.5, 0.2, -0.2, 0, 0.5, 0.2, 1.7, -1.6]
          Power: [43.9, 3.4, 2.1, 1.7, 4.7, 6, -3.9, -30.7]
          Security: [0.6, 1.4, 0.6, 1.6, -0.9, -3.1, -1.2, -0.1]
        Reinforcements:
          Friend: [-34.5, -3.3, -3.3, -3.3, -6.7, -6.6, -13.6, 0.3]
          Hostile: [-0.2, -4.3, -0.5, -2, -1, -1.8, -1.4, -0.2]
          Hunger: [0, -0.7, -1, 0, -1.1, 0.4, -0.8, -2.9]
          Medical: [-1.9, -0.5, -0.6, -0.4, -0.3, -0.1, 0, -1]
          Security: [-2.1, 1.1, 1, -0.2, -1.2, -2.3, -3.4, 0.1]
        RepairDrop:
          Atmos: [-0.3, -3.3, -1.6, -12, -1.9, 8.1, 2.3, 2.7]
          Hunger: [-1.1, -0.2, -0.6, -0.9, 0.8, -0.8, -0.5, -0.5]
          Power: [-13.2, -4.5, -1.8, -0.4, 2.1, -2, -0.9, -0.2]
        RevenantSpawn:
          Death: [0.9, 0.6, 0.5, 0.4, 1.3, 0.9, 0.7, 0.2]
          Friend: [0.4, 0.3, 0.2, 0.5, 14, -4.1, 0.5, 0.1]
          Hostile: [23, 4.5, 3.9, 4.4, 3.6, 1.2, 0.6, 0.2]
          Medical: [2.5, 2.2, 2.4, 1.7, 9, -2.3, 0.2, 0.2]
        Saboteur:
          Hostile: [10.7, 3.3, 1.3, 3.1, -0.7, 0.4, -1.3, 0.1]
          Security: [8.3, 10.4, 11, 8.6, 7.5, 1.3, -5.5, -5.2]
          Thirst: [-0.3, -0.4, -1.3, -0.5, -0.9, -0.6, 1.1, -0.3]
        SlimesSpawn:
          Anomaly: [-6.3, 1.3, 1.4, 2.5, -0.8, 1.5, -3.6, 3.2]
          Hostile: [31.2, 4.9, 5.3, 3.3, 3.3, -0.6, -1.4, 0.7]
          Medical: [1.5, 0.9, 0.9, 1, 1.6, 1.1, 0.2, 2.4]
          Mess: [1.1, 0.4, -0.5, 0.2, 2, 3.1, 1.6, 3.9]
          Security: [0.9, 0.8, 1, 1.1, 2.7, 1.8, 1.8, -1.5]
        SolarFlare:
          Power: [12.5, 2, 1.9, 2.1, 3.1, -1.2, -6.8, -0.7]
          Security: [20.3, 1.5, 0.9, 1.4, 0.5, 1.4, -0.7, 0.7]
        SpiderSpawn:
          Anomaly: [2.3, 0.6, -42.6, 3.1, 4.8, 1.5, 3.5, -1.1]
          Friend: [0, 0, 1, -0.7, 0.5, -1.4, -0.3, -0.1]
          Hostile: [48.5, 6, 6.6, 4.8, 3.7, -1.1, -9.4, -0.8]
          Medical: [2.4, 1.6, 2.4, 1.2, 3.2, 1.3, 0.7, 0.4]
          Mess: [1.4, -1, -0.4, -1.5, 5, 6.1, 8.9, 1.4]
          Security: [1.3, 0.7, 0.6, 1, 1.9, 1.6, 3.3, -0.4]
        VentClog:
          Mess: [100.7, -1.3, -1.9, -1.4, -1, -4.1, -3.6, -3.4]
        ZombieOutbreak:
          Death: [0.1, 1.5, -0.3, -0.2, -0.2, 0.2, 1, 1.7]
          Friend: [0.2, 0.5, 16.6, 3.4, 14.5, 17.1, -14.1, -1.3]
          Hostile: [79.4, 6.3, 8.5, 3.7, 6.9, -7.5, -3.3, 5.7]
          Medical: [4.4, 6.1, 8.1, 6.4, 12.7, 15.6, -14, -1.4]
          Mess: [-0.7, 3.6, -0.1, 11.7, 16.6, 21.5, 15.6, 6.3]

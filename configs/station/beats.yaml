# What the director aims for. A goal is a point, a band [low, high] or a ceiling; metrics that it leaves out are free.
plugins:
  story:
    beats:
      Peace:   # a little for every department to do, and no more
        lasts: 6min
        forbid: [deadly]
        goal:
          Combat: {at_most: -9 * players}
          Hostile: {at_most: 10}
          Anomaly: [20, 60]
          Mess: [40, 100]
          Atmos: {at_most: 20}
          Power: {at_most: 10}
          Hunger: {at_most: 0.5 * players}
          Thirst: {at_most: 0.5 * players}
          Medical: {at_most: 20}
      PowerIssues:
        lasts: 5min
        forbid: [deadly]
        goal: {Atmos: 70, Power: 40, Medical: {at_most: 40}}
      MadScience:
        lasts: 5min
        forbid: [deadly]
        goal: {Anomaly: 160, Power: {at_most: 20}, Atmos: {at_most: 40}, Medical: {at_most: 30}}
        end_if_any_worse: {Anomaly: 280, Power: 60, Medical: 120, Death: 300, Combat: -200}
      AttackMild:
        lasts: 5min
        forbid: [deadly]
        goal: {Hostile: 40, Security: [10, 40]}
        end_if_any_worse: {Atmos: 200, Power: 70, Medical: 120, Death: 300, Combat: -200}
      Attackers:   # the only beat in which a dragon or an operative may come
        lasts: 7min
        goal: {Hostile: [90, 120], Security: [20, 60], Medical: [40, 120]}
        end_if_any_worse: {Atmos: 300, Power: 90, Medical: 200, Death: 400, Combat: -100}
      RestoreOrder:
        lasts: 6min
        recovery: true
        goal: {Hostile: {at_most: 10}, Security: {at_most: 10}, Atmos: 0, Medical: {at_most: 20}}
        end_if_all_better: {Hostile: 10, Atmos: 30, Medical: 25}
      RepairStation:
        lasts: 6min
        recovery: true
        goal: {Atmos: 0, Power: 0, Medical: {at_most: 20}, Mess: {at_most: 50}}
        end_if_all_better: {Atmos: 10, Power: 5}

# Two storytellers after RimWorld's. Threats grow with the colony, so it needs a global `colony` with
# `wealth` and `colonists`.
plugins:
  director:
    policy: random
    every: 1h
    directors:
      # Cassandra keeps a cycle: one or two big threats, well apart, and then days of quiet.
      Cassandra: {mode: Cassandra, gap: [45h36min, 6d]}
      # Randy keeps none: anything, every 1.35 days on average, and never 13 days without a big threat.
      Randy: {mode: Randy, gap: [4h48min, 60h], force_after: {big_threat: 13d}}
  formula:
    ThreatPoints: >-
      curve(colony.wealth, 14000, 0, 400000, 2400, 1000000, 4200)
      + colony.colonists * curve(colony.wealth, 10000, 15, 400000, 140)
  events:
    Raid: {tags: [big_threat], weight: 1, size: ThreatPoints, if: "mode == 'Randy' or beat_events < 2"}
    Manhunters: {tags: [big_threat], weight: 0.4, size: ThreatPoints, if: "mode == 'Randy' or beat_events < 2"}
    MadAnimal: {tags: [small_threat], weight: 0.6}
    Blight: {weight: 1}
    Trader: {weight: 2.4}
    CargoPods: {weight: 2.5}
  story:
    beats:
      OnCycle: {lasts: 110h24min, allow: [big_threat]}
      OffCycle: {lasts: 6d, quiet: true}
      Anything: {lasts: open}
    stories:
      Cycle: [OnCycle, OffCycle]
      Whim: [Anything]
    modes:
      Cassandra: [Cycle]
      Randy: [Whim]

# Stories string beats together. When one ends, the director draws the next from its mode.
include: [beats.yaml]
plugins:
  story:
    stories:
      RelaxedAttack: [Peace, AttackMild, PowerIssues]
      ScienceAttack:
        beats: [Peace, MadScience, AttackMild, Peace, PowerIssues, RepairStation]
        min_players: 30
      MajorCombat:
        beats: [Peace, AttackMild, PowerIssues, Attackers, RestoreOrder, RepairStation, Peace]
        min_players: 40
      Relaxed: [Peace, AttackMild, PowerIssues]
      Science:
        beats: [Peace, MadScience, Peace, PowerIssues, RepairStation]
        min_players: 30
    modes:
      CombatDynamic: [RelaxedAttack, ScienceAttack, MajorCombat]
      CalmDynamic: [Relaxed, Science]

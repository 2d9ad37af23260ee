# What the enemies are, how they choose where to go, and what they ask of the game. Their trees are in enemies.xml.
plugins:
  claims:
    kinds:
      Attack: {places: 3}   # no player has more than three attackers

  queries:
    Prey:
      for: agents
      rows: agents
      if: team == 'player'
      score: -distance(candidate, self) - 20 * down - 2 * holders(candidate, 'Attack')
    Flank:   # a place at the prey's back or side, and not too far to go
      for: agents
      ring: {radius: 3.5, points: 10}
      around: prey
      if: in_sight(candidate, prey)
      score: 12 - 6 * dot(normalize(candidate - prey.position), vec(prey.facing.x, prey.facing.y, 0)) - distance(candidate, self) / 2
      pick: weighted
    Cover:   # the nearest place that the prey cannot see
      for: agents
      ring: {radius: [2, 4, 7], points: 8}
      if: not in_sight(candidate, prey)
      score: -distance(candidate, self)
      budget: 16
    FiringPoint:
      for: agents
      ring: {radius: [6, 9], points: 10}
      around: prey
      if: in_sight(candidate, prey)
      score: -distance(candidate, self)
      budget: 12

  trees:
    files: [enemies.xml]
    host_leaves:
      Strike:
        help: Swings at the target. It succeeds if the target is within 2 m after the windup
        ports: {target: id of agents, windup: duration}
      Spit:
        help: Spits at the target. It succeeds if that hits
        ports: {target: id of agents, windup: duration}
      ClearShot:
        help: Whether nothing stands between the agent and the target
        kind: condition
        ports: {target: id of agents}
    effects:
      Wound: prey.health -= damage; prey.stress = min(prey.stress + damage / 2, 100)

  tables:
    tables:
      agents:
        columns:
          prey: {type: id of agents, help: The player whom an enemy is after}
          damage: {type: f32, help: What one of an enemy's attacks takes from a player's health}
          menace: {type: f32, help: The stress that an enemy adds each second to a player close by}
    archetypes:
      Runner: {set: {tree: Runner, health: 50, speed: "random(3.8, 4.6)", damage: 2, menace: 1}}
      Spitter: {set: {tree: Spitter, health: 90, speed: 4, damage: 10, menace: 3}}
      Stalker: {set: {tree: Stalker, health: 110, speed: 5, damage: 8, menace: 3}}
      Brute: {set: {tree: Runner, health: 400, speed: 3.5, damage: 12, menace: 4, radius: 0.4}}

# Four players cross a shopping centre. This is all that a real game loads: it moves the players, shoots for them, and answers
# the leaves below. With no game, simulated.yaml does those things.
include: [enemies.yaml, director.yaml]
tick: 16667us
duration: 8min
plugins:
  navmesh:
    file: mall.obj
    radius: 0.4
    voxel: 0.2
    areas:
      Start: {box: [3, 3, 0, 8, 7, 2]}
      Shops: {box: [17, 15, 0, 22, 19, 2]}
      Court: {box: [40, 5, 0, 45, 9, 2]}
      Stairs: {box: [51, 21, 0, 56, 25, 2]}
      Landing: {box: [51, 12, 4, 56, 16, 6]}
      Gallery: {box: [28, 24, 4, 33, 28, 6]}
      Offices: {box: [17, 15, 4, 22, 19, 6]}
      SafeRoom: {box: [3, 3, 4, 8, 7, 6]}
  movement: {radius: 0.25}

  tables:
    globals:
      party: {skill: 1}   # multiplies every player's: 0.7 is a weak party, and 1.4 a strong one
      tally: {spawned: 0, spawned_in_sight: 0, most_attackers: 0, least_credits: 1e9, downs: 0}
    tables:
      agents:
        columns:
          team: one of enemy|player
          health: 100
          skill: {type: f32, help: "A player's, from 0 to 1"}
          stress: {type: f32, help: "A player's, from 0 to 100"}
          down: {type: bool, help: Whether a player has fallen and cannot act}
          counted: {type: bool, help: Whether an enemy's arrival is in the tally}
        rows:
          - {archetype: Player, name: Ash, skill: 0.7 * party.skill, position: [7, 6, 0]}
          - {archetype: Player, name: Bo, skill: 0.55 * party.skill, position: [7, 4, 0]}
          - {archetype: Player, name: Cy, skill: 0.45 * party.skill, position: [5, 6, 0]}
          - {archetype: Player, name: Di, skill: 0.3 * party.skill, position: [5, 4, 0]}
    archetypes:
      Player: {set: {team: player, speed: 0}}   # at speed 0, no crowd can push them

    commands:
      coop.shoot:
        help: A player's shot hits an enemy
        params: {player: id of agents, target: id of agents, damage: number 0..}
        refuse:
          That is no enemy: target.team != 'enemy'
          A wall is in the way: not in_sight(player, target)
        do: target.health -= damage

    rules:
      # Stress rises with the enemies close by, and with wounds (see enemies.xml). It halves in about eight seconds.
      nerves:
        table: agents
        every: 250ms
        if: team == 'player'
        do: >-
          threat := sum(agents, menace * ramp(distance(it, self), 12, 4), distance(it, self) < 12 and abs(position.z - self.position.z) < 2);
          stress = clamp(stress + (threat - stress / 12) * dt, 0, 100);
          health = min(health + (down ? 5 : 1.5) * dt, 100)
      falls:
        table: agents
        every: 250ms
        if: team == 'player' and not down and health <= 0
        do: [down = true; health = 0; tally.downs += 1, {say: "{name} is down"}]
      rises: {table: agents, every: 250ms, if: down and health >= 50, do: [down = false, {say: "{name} is up again"}]}
      deaths: {table: agents, if: team == 'enemy' and health <= 0, do: {remove: self}}

      # The rest only keep score, each from what the game can see and not from what the director believes.
      arrivals:
        table: agents
        phase: end
        if: team == 'enemy' and not counted
        do: >-
          counted = true; tally.spawned += 1;
          tally.spawned_in_sight += any(agents, team == 'player' and in_sight(it, self))
      attackers:
        table: intents
        phase: end
        if: since == tick and state == 'open' and leaf != 'ClearShot'
        in_turn: true
        do: >-
          tally.most_attackers = max(tally.most_attackers,
          count(intents, target == self.target and state == 'open' and leaf != 'ClearShot'))
      accounts: {table: directors, phase: end, if: credits < tally.least_credits, do: tally.least_credits = credits}

    outcomes:
      spawned: {value: tally.spawned, help: Enemies that the director sent}
      spawned_in_sight: {value: tally.spawned_in_sight, help: Those that appeared where a player could see them}
      most_attackers: {value: tally.most_attackers, help: The most enemies that attacked one player at once}
      least_credits: {value: tally.least_credits, help: The least that the director ever had to spend}
      downs: {value: tally.downs, help: How often a player fell}
      escaped: {value: "count(agents, team == 'player' and in_area('SafeRoom'))", help: Players in the safe room at the end}
    end:
      The party reaches the safe room: all(agents, in_area('SafeRoom'), team == 'player')
      The whole party is down: all(agents, down, team == 'player')

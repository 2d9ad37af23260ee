# The director reads the players' stress, and buys enemies to make it follow the story.
plugins:
  formula:
    Stress: {value: "mean(agents, stress, team == 'player')", scale: 20, range: [0, 100]}

  director:
    every: 1s
    gap: 4s
    players: count(agents, team == 'player')
    budget: {income: 45 / 1min, start: 15, most: 60}
    cap: {living: "count(agents, team == 'enemy')", most: 40}

  events:
    Stragglers:
      text: A few stragglers notice {target}
      size: 4
      cost: 1
      living: 1
      chaos: {Stress: 2}
      roles: &near_the_calmest
        target: {rows: agents, if: team == 'player' and not down, score: -stress}
        lair:   # near by foot, and out of every player's sight
          ring: {radius: [11, 15], points: 12}
          around: target
          if:
            - &unseen not any(agents, team == 'player' and in_sight(it, candidate))
            - path_length(candidate, target) < 28
          pick: weighted
      # The players may move during a warning, so each enemy's own place is tested as it appears. With none, the credits go back.
      start: &runners
        find: &hidden {grid: {radius: 3, spacing: 0.8}, around: lair, if: *unseen, score: "-distance(candidate, lair)", count: size}
        as: spot
        do: {spawn: Runner, set: {position: =spot}}
        else: &refund {command: event.failed, with: {id: =self, for: 2s}}
    Horde:
      text: A horde of {size} pours in
      size: 20
      min_size: 8
      cost: 1
      living: 1
      chaos: {Stress: 2.5}
      warning: 3s
      cooldown: 10s
      roles: *near_the_calmest
      start: *runners
    Spitter:
      text: Something gurgles behind a wall
      cost: 5
      living: 1
      chaos: {Stress: 8}
      cooldown: 15s
      roles: *near_the_calmest
      start: {find: *hidden, as: spot, do: {spawn: Spitter, set: {position: =spot}}, else: *refund}
    Stalker:
      text: A stalker picks out {target}
      cost: 6
      living: 1
      chaos: {Stress: 10}
      cooldown: 15s
      roles: *near_the_calmest
      start: {find: *hidden, as: spot, do: {spawn: Stalker, set: {position: =spot, prey: =target}}, else: *refund}
    Brute:
      text: The floor shakes
      cost: 20
      living: 1
      chaos: {Stress: 40}
      earliest: 1min
      cooldown: 1min
      warning: 3s
      roles: *near_the_calmest
      start: {find: *hidden, as: spot, do: {spawn: Brute, set: {position: =spot}}, else: *refund}

  story:
    beats:
      Relax: {goal: {Stress: {at_most: 10}}, lasts: 20s}
      BuildUp: {goal: {Stress: [25, 35]}, lasts: 30s}
      Peak: {goal: {Stress: [60, 70]}, lasts: 20s}
      Fade: {lasts: 15s, quiet: true}
    stories:
      Wave: [Relax, BuildUp, Peak, Fade]

# The director reads the players' stress, and buys enemies to make it follow the story.
plugins:
  formula:
    Stress: {value: "mean(agents, stress, team == 'player')", scale: 20, range: [0, 100]}

  director:
    every: 1s
    gap: 4s
    variety: 0.1   # where enemies come from makes every run different already
    players: count(agents, team == 'player')
    budget: {income: 70 / 1min, start: 20, most: 80}
    cap: {living: "count(agents, team == 'enemy')", most: 40}

  events:
    Stragglers:
      text: A few stragglers notice {target}
      size: 6
      cost: 1
      living: 1
      chaos: {Stress: 2}
      roles: &near_the_calmest
        target: {rows: agents, if: team == 'player' and not down, score: -stress}
        lair:   # near by foot, and out of every player's sight
          ring: {radius: [9, 13], points: 12}
          around: target
          if:
            - not any(agents, team == 'player' and distance(it, candidate) < 7)
            - &unseen not any(agents, team == 'player' and in_sight(it, candidate))
            - path_length(candidate, target) < 19
          pick: weighted
      # The players may move during a warning, so each enemy's own place is tested as it appears. Those who find none are refunded.
      start: &runners
        find: &hidden {grid: {radius: 3, spacing: 0.8}, around: lair, if: *unseen, score: "-distance(candidate, lair)", count: size}
        as: spot
        do: {spawn: Runner, set: {position: =spot}}
        then: {command: event.reduced, with: {id: =self, size: =picks}}
        else: &refund {command: event.failed, with: {id: =self, for: 2s}}
    Horde:
      text: A horde of {size} pours in
      size: 30
      min_size: 10
      cost: 1
      living: 1
      chaos: {Stress: 2}
      warning: 2s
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
      chaos: {Stress: 35}
      tags: [boss]
      cooldown: 1min
      warning: 2s
      roles: *near_the_calmest
      start: {find: *hidden, as: spot, do: {spawn: Brute, set: {position: =spot}}, else: *refund}

  story:
    beats:
      Relax: {goal: {Stress: {at_most: 20}}, lasts: 15s, forbid: [boss]}
      BuildUp: {goal: {Stress: [30, 40]}, lasts: 30s, forbid: [boss]}
      Peak: {goal: {Stress: [65, 75]}, lasts: 25s}
      Fade: {lasts: 40s, quiet: true, end_if_all_better: {Stress: 25}}
    stories:
      Wave: [Relax, BuildUp, Peak, Fade]

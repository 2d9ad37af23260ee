# Four simulated players cross a shopping centre at 60 ticks a second, and the director buys the enemies that they meet.
#   tumult run coop/run --set plugins.tables.globals.party.skill=0.7
#   tumult test coop/run --seeds 1..50
description: A co-op shooter, whose director buys hordes and specials that appear near the players and out of their sight
include: [../../configs/coop/game.yaml, ../../configs/coop/simulated.yaml]
seed: 1

test:
  seeds: 1..32
  variations:   # these take longer ticks, to be quick
    weak: &weak {tick: 100ms, plugins.tables.globals.party.skill: 0.7}
    strong: &strong {tick: 100ms, plugins.tables.globals.party.skill: 1.4}
    weak_greedy: {<<: *weak, plugins.director.policy: greedy}
    strong_greedy: {<<: *strong, plugins.director.policy: greedy}
expect:
  The planner halves greedy's error with a weak party: mean(weak, goal_error) <= mean(weak_greedy, goal_error) / 2
  And with a strong one: mean(strong, goal_error) <= mean(strong_greedy, goal_error) / 2
  A strong party is sent more enemies: mean(strong, spawned) > 1.3 * mean(weak, spawned)
  The director sends enemies: min(runs, spawned) >= 30
  Nothing appears in sight: max(runs, spawned_in_sight) == 0
  No player has more than three attackers: max(runs, most_attackers) <= 3
  The director is never in debt: min(runs, least_credits) >= 0
  The cap on the living holds: {always: "count(agents, team == 'enemy') <= 40", in: strong}
  Enemies strike from behind:
    in: weak
    sometime: any(intents, leaf == 'Strike' and dot(agent.position - target.position, vec(target.facing.x, target.facing.y, 0)) < 0)
  Specials wait in cover:
    in: weak
    sometime: any(agents, (archetype == 'Spitter' or archetype == 'Stalker') and not walking and distance(it, spot) < 1 and not in_sight(it, prey))

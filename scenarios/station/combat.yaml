# Ninety minutes aboard a space station, with a director that likes a fight.
#   tumult run station/combat --seed 7
#   tumult sweep station/combat --seeds 1..100 --vary plugins.director.policy=planner,greedy,random --out tuning
description: A crew of 50, and a director that builds up to attacks and then sends help
include: [../../configs/station/round.yaml]
seed: 1
plugins:
  director: {mode: CombatDynamic}

test:
  seeds: 1..100
  variations:
    greedy: {plugins.director.policy: greedy}
    untaught: {plugins.director.learned: null}
    lottery: {plugins.director.policy: random}
  records:
    starts: event.start
expect:
  Well paced: mean(runs, goal_error) < 0.3
  The planner halves greedy's error: mean(runs, goal_error) < mean(greedy, goal_error) / 2
  It does so even with no learned.yaml: mean(untaught, goal_error) < mean(greedy, goal_error) / 2
  Greedy keeps far closer to the goal than a lottery: mean(greedy, goal_error) < 0.6 * mean(lottery, goal_error)
  Every event happens: count(starts as s, s == first(starts, event == s.event)) == 25
  The dragon comes in at least one round in ten: count(starts, event == 'DragonSpawn') >= count(runs) / 10
  At most a tenth of the rounds open with the same five events: >
    max(starts as s, count(starts, nth == 1 and event == s.event and next.event == s.next.event
    and next.next.event == s.next.next.event and next.next.next.event == s.next.next.next.event
    and next.next.next.next.event == s.next.next.next.next.event), nth == 1) <= count(runs) / 10

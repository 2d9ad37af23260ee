description: Nobody comes. The guards patrol, eat and doze, and after the shift each goes where their traits take them.
include: [../../configs/compound/compound.yaml]
duration: 20min
plugins:
  tables:
    rules:
      shift_ends: {table: agents, if: time >= 15min, do: on_shift = false}

test:
  seeds: 1
  variations:   # Guards who are all alike, with one strong trait.
    clever: &alike
      duration: 1000s
      plugins.utility.traits.bravery: &weak {mean: 0.4, spread: 0}
      plugins.utility.traits.greed: *weak
      plugins.utility.traits.intelligence: &strong {mean: 0.9, spread: 0}
    brave: {<<: *alike, plugins.utility.traits.intelligence: *weak, plugins.utility.traits.bravery: *strong}
    greedy: {<<: *alike, plugins.utility.traits.intelligence: *weak, plugins.utility.traits.greed: *strong}
  records:
    clever_choices: {topic: utility.choice, in: clever}
    brave_choices: {topic: utility.choice, in: brave}
    greedy_choices: {topic: utility.choice, in: greedy}
expect:
  The clever patrol, eat, doze and go home, and do nothing else: >
    any(clever_choices, response == 'Patrol') and any(clever_choices, response == 'Eat')
    and any(clever_choices, response == 'Doze') and any(clever_choices, response == 'GoHome')
    and count(clever_choices as c, c == first(clever_choices, response == c.response)) == 4
  The brave patrol, eat, doze and go drinking, and do nothing else: >
    any(brave_choices, response == 'Patrol') and any(brave_choices, response == 'Eat')
    and any(brave_choices, response == 'Doze') and any(brave_choices, response == 'GoDrinking')
    and count(brave_choices as c, c == first(brave_choices, response == c.response)) == 4
  The greedy patrol, eat, doze and moonlight, and do nothing else: >
    any(greedy_choices, response == 'Patrol') and any(greedy_choices, response == 'Eat')
    and any(greedy_choices, response == 'Doze') and any(greedy_choices, response == 'Moonlight')
    and count(greedy_choices as c, c == first(greedy_choices, response == c.response)) == 4

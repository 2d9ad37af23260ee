# The director swings the streets between holiday and trouble. Metrics are percentages of the crowd, so they suit any size.
plugins:
  formula:
    Cheer: {value: "100 * mean(agents, response == 'Listen')", scale: 2, range: [0, 100]}
    Unrest: {value: "100 * mean(agents, response == 'Watch' or response == 'Flee')", scale: 2, range: [0, 100]}
  events:
    Buskers:
      text: Music on the street corners
      chaos: {Cheer: 5}
      start: {change: agents, where: chance(0.002), run: urge = 'busk'}
    Quarrels:
      text: Tempers fray
      chaos: {Unrest: 5}
      start: {change: agents, where: chance(0.002), run: urge = 'quarrel'}
    Patrols:
      text: The police break up the quarrels
      chaos: {Unrest: -5}
      if: Unrest > 1
      start: {change: agents, where: urge == 'quarrel', run: urge = ''}
  story:
    beats:
      Holiday: {goal: {Cheer: [2, 8], Unrest: 0}, lasts: 1min}
      Trouble: {goal: {Unrest: [4, 8]}, lasts: 1min}
    stories:
      Afternoon: [Holiday, Trouble]
  director: {first_decision: 1s, every: 5s, gap: 20s}

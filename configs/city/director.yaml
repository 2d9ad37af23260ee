# The director keeps the streets between dull and frightening. Metrics are shares of the crowd, so they suit any size.
plugins:
  formula:
    Boredom: {value: "mean(agents, excitement)", scale: 2, range: [0, 100]}
    Unrest: {value: "100 * mean(agents, urge == 'quarrel' or response == 'Watch' or response == 'Flee')", scale: 3, range: [0, 100]}
  events:
    Buskers:
      text: Buskers strike up on the corners
      chaos: {Boredom: -1}
      start: {change: agents, where: chance(0.0015), run: urge = 'busk'}
    Quarrels:
      text: Tempers fray
      chaos: {Unrest: 4}
      cooldown: 30s
      start: {change: agents, where: chance(0.001), run: urge = 'quarrel'}
    Patrols:
      text: The police break up the quarrels
      chaos: {Unrest: -4}
      if: Unrest > 1
      start: {change: agents, where: urge == 'quarrel', run: urge = ''}
  story:
    beats:
      Holiday: {goal: {Boredom: {at_most: 30}, Unrest: 0}, lasts: 15s}
      Trouble: {goal: {Unrest: [4, 10]}, lasts: 20s}
    stories:
      Afternoon: [Holiday, Trouble]
  director: {first_decision: 1s, every: 5s, gap: 10s}

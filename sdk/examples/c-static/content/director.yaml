plugins:
  headcount: {table: agents}   # The game's own plugin, which measures Crowding.
  director: {first_decision: 2s, every: 2s, gap: 4s}
  events:
    Horde: {chaos: {Crowding: 400}, start: [{spawn: Zombie, count: 400}]}
  story:
    beats: {Siege: {goal: {Crowding: 6000}, lasts: 1h}}
    stories: {Night: [Siege]}

# What must hold after every tick of any voyage. `tumult test` checks it.
test:
  variations:
    inspected:   # The same voyage, noting when each person last moved.
      plugins.tables.tables.agents.columns.last_position: vec3
      plugins.tables.tables.agents.columns.moved_at: {type: f64, initial: 1e9}
      plugins.tables.rules.inspection:
        {table: agents, phase: end, if: position != last_position, do: last_position = position; moved_at = time}
expect:
  No stock is owed:
    in: inspected
    always: min(stores.food, stores.ingredients, stores.medicines, stores.alcohol, stores.tobacco, stores.paper, stores.soap) >= 0
  The dead hold no spot:
    in: inspected
    always: all(spots, (holder == none or holder.alive) and (helper == none or helper.alive))
  Only its holder uses a spot:
    in: inspected
    always: "all(agents, it == (assisting ? spot.helper : spot.holder), alive and spot and using)"
  Nobody is in a wall:
    in: inspected
    always: all(agents, walkable(position))
  Nobody is stuck for two minutes:
    in: inspected
    always: all(agents, time - moved_at <= 2min, alive)
  The voyage comes to an end:
    in: inspected
    sometime: ship.missed_quota or (ship.in_port and ship.leg == voyage.legs)

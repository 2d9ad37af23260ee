# What the director measures, what it can send, and how a leg should feel.
plugins:
  formula:
    Unrest:
      value: mean(agents, min(grievance + 20 * (protesting or angry), 100), alive and archetype == 'Prisoner')
      scale: 10
      range: [0, 100]
    Hunger: {value: "mean(agents, hunger, alive)", scale: 15, range: [0, 100]}
    Injury: {value: "mean(agents, injury, alive)", scale: 10, range: [0, 100]}

  events:
    Storm:
      text: A storm breaks
      memes: {daring: 1}
      chaos: {Unrest: 14, Injury: 3}
      if: &at_sea not ship.in_port and ship.seconds_left > 30s
      cooldown: 45s
      warning: 5s
      duration: 25s
      start: [tally.storms += 1, {change: agents, run: worry += 40}]
      tick:
        - {change: agents, where: alive and archetype == 'Prisoner', run: grievance += 0.6 * dt}
        - {change: agents, where: alive and in_area('Deck'), run: injury += 1.5 * dt}
        - {if: age % 5s < dt, command: senses.emit, with: {stimulus: Thunder, at: [42, 6]}}
    SpoiledFood:
      text: The food has spoiled
      memes: {comfort: 1}
      chaos: {Unrest: 14, Hunger: 10}
      if: *at_sea
      cooldown: 45s
      start:
        - stores.food = floor(stores.food / 2); tally.spoilings += 1
        - {change: agents, where: alive and archetype == 'Prisoner', run: hunger += 15; grievance += 13}
    Contraband:
      text: A cask of rum turns up in the hold
      memes: {discipline: 1}
      chaos: {Unrest: 14}
      if: *at_sea
      cooldown: 45s
      start:
        - tally.casks += 1
        - {spawn: cargo, set: {kind: Cask, position: [8.5, 10.5, 0], portions: 8}}
        - {command: senses.emit, with: {stimulus: Clinking, at: [8.5, 10.5]}}
    SupplyDrop:
      text: A supply boat leaves a crate on deck
      chaos: {Unrest: -12, Hunger: -5}
      if: *at_sea
      cooldown: 45s
      start:
        - stores.food += 10; stores.medicines += 4; tally.crates += 1
        - {spawn: cargo, set: {kind: Crate, position: [35.5, 6.5, 0], portions: 10}}
        - {command: senses.emit, with: {stimulus: Bell, at: [35.5, 6.5]}}

  story:
    beats:   # Each aims 5 inside its band, to leave room for what the director cannot foresee.
      Port: {lasts: 1min, quiet: true, end_if: not ship.in_port}
      Calm:
        goal: {Unrest: [bands.Calm.low + 5, bands.Calm.high - 5], Hunger: &fed {at_most: 55}, Injury: &whole {at_most: 20}}
        lasts: 2min
      Simmer:
        goal: {Unrest: [bands.Simmer.low + 5, bands.Simmer.high - 5], Hunger: *fed, Injury: *whole}
        lasts: 4min
        end_if: ship.in_port
      Relief:
        goal: {Unrest: [bands.Relief.low + 5, bands.Relief.high - 5], Hunger: *fed, Injury: *whole}
        lasts: 4min
        end_if: ship.in_port
    stories:
      Leg: [Port, Calm, Simmer, Relief]

  director: {first_decision: 10s, every: 5s, gap: 30s, lookahead: 2min}

  tables:
    globals:
      tally: {readings: 0, in_band: 0, storms: 0, spoilings: 0, casks: 0, crates: 0}
    tables:
      bands:
        help: Where unrest should be in each beat
        columns: {name: symbol, low: 0, high: 0}
        rows: [{name: Calm, low: 10, high: 30}, {name: Simmer, low: 40, high: 60}, {name: Relief, low: 10, high: 30}]
    rules:
      keeping_score:
        table: directors
        every: 5s
        phase: end
        if: exists(bands[beat]) and not ship.in_port
        do: tally.readings += 1; tally.in_band += bands[beat].low <= Unrest <= bands[beat].high
    outcomes:
      in_band:
        value: tally.in_band / max(tally.readings, 1)
        help: The share of the time at sea for which unrest was in its band
      storms: {value: tally.storms, help: Storms weathered}
      spoilings: {value: tally.spoilings, help: Times that the food spoiled}
      casks: {value: tally.casks, help: Casks of contraband}
      crates: {value: tally.crates, help: Supply drops}

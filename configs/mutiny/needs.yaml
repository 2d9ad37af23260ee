# Six needs in order of priority, what comes of neglecting each, and the spots that meet them.
# A unit of any supply takes 10 points off a need.
plugins:
  tables:
    globals:
      stores: {food: 40, ingredients: 60, medicines: 20, alcohol: 20, tobacco: 60, paper: 60, soap: 40}
      fittings: {beds: 0, showers: 1, toilets: 1, stoves: 1, gurneys: 1}
    tables:
      agents:
        columns:
          next_visit: {type: f64, help: When a patient who was not healed will try again}

  needs:
    pressure: 0.5   # triggers fall as all the needs together rise
    thrift: 10      # metres that anyone will walk to save a coin
    needs:
      injury:
        help: Health lost
        rate: "filth >= 90 ? 0.5 : 0"   # filth drains health for as long as it lasts
        trigger: 20
        at_limit: [alive = false; tally.deaths += 1, {say: "{name} dies of poor health"}]
      hunger:
        rate: 0.22
        at_limit: [alive = false; tally.deaths += 1, {say: "{name} starves"}]
      tiredness:
        rate: "calendar.night ? 0.32 : 0.16"
        at_limit: [fainted = true; tiredness -= 40; tally.collapses += 1, {say: "{name} collapses"}]
      bladder:
        rate: 0.18
        at_limit:
          - bladder = 0; filth += 30; tally.accidents += 1
          - {change: agents, where: "it != self and distance(it, self) < 3", run: boredom += 10}
          - {say: "{name} has an accident"}
      filth:
        rate: 0.12
        at_limit: [tally.sicknesses += 1, {say: "{name} falls sick from filth"}]
      boredom:
        rate: 0.22
        at_limit: [angry = true; boredom -= 40, {say: "{name} is bored into a rage"}]

    spots:
      Gurney:
        at: Gurneys
        count: fittings.gurneys
        satisfies: {injury: 5}
        stock: stores.medicines
        portion: 2s
        needs_help: archetype != 'Assistant'
        patience: 15s
        reach: 1.5
        if: time >= next_visit
        on_end: {if: injury > 0, do: next_visit = time + 30s}
      Table: {at: Tables, satisfies: {hunger: 10}, stock: stores.food}
      Bed: {at: Beds, count: fittings.beds, satisfies: {tiredness: 5}}
      Floor: {at: Floor, satisfies: {tiredness: 5, filth: -0.5}, price: 1}
      Toilet: {at: Toilets, count: fittings.toilets, satisfies: {bladder: 10}, stock: stores.paper}
      Shower: {at: Showers, count: fittings.showers, satisfies: {filth: 5}, stock: stores.soap, portion: 2s}
      Bar:
        at: Bar
        satisfies: {boredom: 10, tiredness: -1.5}
        stock: stores.alcohol
        price: prices.alcohol.price
      Rail:
        at: Rail
        satisfies: {boredom: 5, injury: -0.1}
        stock: stores.tobacco
        portion: 2s
        price: prices.tobacco.price
      Stove: {at: Stoves, count: fittings.stoves, stock: stores.ingredients, each_portion: stores.food += 1}

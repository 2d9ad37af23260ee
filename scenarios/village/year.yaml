description: A year in a village of twelve, which works, gossips, quarrels and marries while the player is away or asleep.
tick: 1s
duration: 112 game days # The run ends sooner, with the year, since the player sleeps.

test:
  seeds: 1..4
  variations:
    awake: {plugins.tables.globals.player.sleeps: false}
    loaded: # The player is awake, and everyone is in sight.
      plugins.tables.globals.player.sleeps: false
      plugins.schedule.scenes.Green.loaded: true
      plugins.schedule.scenes.Tavern.loaded: true
      plugins.schedule.scenes.Mill.loaded: true
      plugins.schedule.scenes.Bakery.loaded: true
      plugins.schedule.scenes.Fields.loaded: true
      plugins.schedule.scenes.West house.loaded: true
      plugins.schedule.scenes.East house.loaded: true
expect:
  Two to four crises a week: min(runs, fewest_crises) >= 2 and max(runs, most_crises) <= 4
  Somebody marries: mean(runs, weddings) >= 1
  Nobody goes hungry for long: max(runs, mean_hunger) < 50
  As many meals as if watched: max(abs(mean(runs, meals) / mean(awake, meals) - 1), abs(mean(runs, meals) / mean(loaded, meals) - 1)) < 0.1
  As much bread as if watched: max(abs(mean(runs, bread_baked) / mean(awake, bread_baked) - 1), abs(mean(runs, bread_baked) / mean(loaded, bread_baked) - 1)) < 0.1
  As hungry as if watched: max(abs(mean(runs, mean_hunger) / mean(awake, mean_hunger) - 1), abs(mean(runs, mean_hunger) / mean(loaded, mean_hunger) - 1)) < 0.1
  As tired as if watched: max(abs(mean(runs, mean_tiredness) / mean(awake, mean_tiredness) - 1), abs(mean(runs, mean_tiredness) / mean(loaded, mean_tiredness) - 1)) < 0.1

plugins:
  calendar:
    day_length: 12min
    start: Spring 1 6am
    seasons: {Spring: 28, Summer: 28, Autumn: 28, Winter: 28}
    festivals: {Harvest fair: Autumn 27, Midwinter: Winter 14}
  map: {file: village.tmx, walls: {layer: Collision}}
  movement: {}
  queries: {}
  trees: {files: [villager.xml]}

  schedule:
    archetype: Villager
    people_file: villagers.csv
    scenes:
      Green: {}
      Tavern: {door: Tavern door}
      Mill: {door: Mill door}
      Bakery: {door: Bakery door}
      Fields: {door: Fields door}
      West house: {door: West house door}
      East house: {door: East house door}
    roads:
      - {between: [Green, Tavern], takes: 5min, via: Lane}
      - {between: [Green, Mill], takes: 10min, via: Lane}
      - {between: [Green, Bakery], takes: 5min, via: Lane}
      - {between: [Green, Fields], takes: 15min, via: Lane}
      - {between: [Green, West house], takes: 5min, via: Lane}
      - {between: [Green, East house], takes: 5min, via: Lane}
    plans:
      Everyone:
        - {from: 10pm, to: 6am, spot: bed, do: sleep}
        - {at: Green, festival: Harvest fair, arrive: 10am, to: 9pm, do: chat}
        - {at: Tavern, festival: Midwinter, arrive: noon, to: 9pm, do: chat}
        - {at: Tavern, arrive: 6pm, to: 9pm, if: feuding == 0, do: chat} # Those in a feud sulk at home.
      Farmer:
        - Everyone
        - {at: Fields, seasons: Spring, days: mon-sat, arrive: 8am, to: 4pm, do: sow}
        - {at: Fields, seasons: Summer-Autumn, days: mon-sat, arrive: 8am, to: 4pm, do: reap}
      Miller: [Everyone, {at: Mill, days: weekdays, arrive: 9am, to: 4pm, do: grind}]
      Baker: [Everyone, {at: Bakery, arrive: 7am, to: 3pm, do: bake}]
      Innkeeper: [Everyone, {at: Tavern, arrive: 11am, to: 6pm, do: serve}]
      Elder: [Everyone, {at: Green, from: 10am, to: 3pm, do: chat}]
      Thief: [{at: Bakery, arrive: 2am, to: 3am, if: gold < 3, do: steal}, Elder]

  needs:
    pressure: 0
    needs:
      hunger: {rate: "activity == 'sleep' ? 0 : 180 / 1 game day", trigger: 60}
      tiredness: {rate: "activity == 'sleep' ? -12 / 1 game hour : 5 / 1 game hour"}
    spots:
      Meal:
        at: [Tavern, Mill, Bakery, Fields, West house, East house]
        satisfies: {hunger: 100 / 20 game minutes}
        stock: stores.bread
        portion: 20 game minutes
        each_portion: tally.meals += 1

  tables:
    globals:
      player: {sleeps: true} # Try --set plugins.tables.globals.player.sleeps=false
      stores: {wheat: 1000, flour: 60, bread: 40}
      tally: {meals: 0, baked: 0, stolen: 0, weddings: 0, hours: 0, hunger: 0, tiredness: 0}
      crises: {this_week: 0, fewest: 99, most: 0}
    tables:
      people: # The needs are here too, so that rules can read them of those out of sight.
        columns: {hunger: 0, tiredness: 0, temper: 0, gold: 0, feuding: 0, spouse: id of people}
    relations:
      opinions: {between: people, columns: {liking: 0}, file: opinions.csv}
    archetypes:
      Villager: {set: {tree: Villager}}
    rules:
      # The player's day. Only the scene that they are in is loaded.
      morning: {at: 7am, do: {command: schedule.enter, with: {scene: "=pick('Fields', 'Mill', 'Bakery')"}}}
      evening: {at: 5pm, do: {command: schedule.enter, with: {scene: Tavern}}}
      night:
        at: 10pm
        do:
          - {command: schedule.enter, with: {scene: West house}}
          - {command: calendar.skip, with: {to: 6am}, if: player.sleeps}

      # Wheat to flour to bread, by whoever is at work, seen or not.
      reap: {every: 1 game hour, do: "stores.wheat += 2 * count(people, activity == 'reap')"}
      grind:
        every: 1 game hour
        if: stores.flour < 150
        do: "sacks := min(stores.wheat, 3 * count(people, activity == 'grind')); stores.wheat -= sacks; stores.flour += sacks"
      bake:
        every: 1 game hour
        if: stores.bread < 60
        do: "loaves := min(stores.flour, 2 * count(people, activity == 'bake')); stores.flour -= loaves; stores.bread += loaves; tally.baked += loaves"
      wages: {table: people, at: noon, do: "gold = max(0, gold + (plan == 'Thief' ? -1 : 1))"}

      # Each talker warms or cools to a listener, and passes on what they think of someone else.
      gossip:
        table: people
        every: 1 game hour
        if: activity == 'chat'
        do: |
          listener := pick(people, scene == self.scene and it != self)
          subject := pick(people, it != self and it != listener)
          opinions[self, listener].liking += random(-temper, 8) * (1 - abs(opinions[self, listener].liking) / 100)
          opinions[listener, subject].liking += (opinions[self, subject].liking - opinions[listener, subject].liking) / 20
      theft:
        table: people
        every: 1 game hour
        if: activity == 'steal' and stores.bread >= 3
        do:
          - stores.bread -= 3; tally.stolen += 3; gold += 6
          - if: chance(0.3)
            do: ["opinions[pick(people, plan == 'Baker'), self].liking -= 25", {say: "{self} is seen leaving the bakery at night"}]

      sample:
        every: 1 game hour
        do: tally.hours += 1; tally.hunger += mean(people, hunger); tally.tiredness += mean(people, tiredness)
      week:
        every: 1 game week
        if: calendar.days > 0
        do: crises.fewest = min(crises.fewest, crises.this_week); crises.most = max(crises.most, crises.this_week); crises.this_week = 0
    outcomes:
      weddings: tally.weddings
      meals: tally.meals
      bread_baked: tally.baked
      stolen: tally.stolen
      mean_hunger: tally.hunger / max(tally.hours, 1)
      mean_tiredness: tally.tiredness / max(tally.hours, 1)
      fewest_crises: crises.fewest
      most_crises: crises.most
    end:
      The year is over: calendar.year == 2

  # The storyteller: a quiet spell of about two days, then one crisis.
  formula:
    Strife: {value: "sum(people, feuding)", scale: 2}
  director: {policy: random, first_decision: 1 game hour, every: 1 game hour, gap: 2 game hours}
  story:
    beats:
      Quiet: {goal: {Strife: 0}, lasts: [44 game hours, 60 game hours], forbid: [crisis]}
      Trouble: {goal: {Strife: 2}, lasts: open, allow: [crisis], end_if: beat_events >= 1}
    stories:
      Year: [Quiet, Trouble]
  events:
    Feud:
      tags: [crisis]
      weight: 2
      chaos: {Strife: 2}
      roles:
        one: {rows: people, if: candidate.feuding == 0, score: candidate.temper, pick: weighted}
        other: {rows: people, if: candidate != one and candidate.feuding == 0, score: "200 - opinions[one, candidate].liking"}
      text: "{one} falls out with {other}"
      start: crises.this_week += 1; one.feuding = 1; other.feuding = 1; opinions[one, other].liking -= 20; opinions[other, one].liking -= 20
      then: {event: Reconciliation, after: [2 game days, 5 game days]}
    Reconciliation:
      chaos: {Strife: -2}
      text: "{one} and {other} make it up"
      start: one.feuding = 0; other.feuding = 0; opinions[one, other].liking += 30; opinions[other, one].liking += 30
    Rats: {tags: [crisis], text: Rats get into the flour, start: crises.this_week += 1; stores.flour = floor(stores.flour * 0.8)}
    Damp: {tags: [crisis], text: Damp spoils some of the wheat, start: crises.this_week += 1; stores.wheat = floor(stores.wheat * 0.97)}
    Wedding:
      earliest: 3 game weeks
      cooldown: 3 game weeks
      if: calendar.weekend
      roles:
        one: {rows: people, if: not candidate.spouse and candidate.feuding == 0, pick: weighted}
        other:
          rows: people
          if: candidate != one and not candidate.spouse and min(opinions[one, candidate].liking, opinions[candidate, one].liking) > 40
          score: opinions[one, candidate].liking
      text: "{one} marries {other}"
      start: one.spouse = other; other.spouse = one; tally.weddings += 1

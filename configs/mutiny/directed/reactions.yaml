# What people can see and hear, and what each stands to gain by acting on it. The acts are in people.xml.
plugins:
  needs:
    needs:
      grievance:
        help: How ill-used a prisoner feels. It drifts towards what his body tells him
        rate: "archetype == 'Prisoner' ? ((hunger + boredom) / 5 + injury / 2 - regime.ease - grievance) / 150 : 0"
      worry: {help: Fear for oneself and for the ship, rate: -0.5}

  tables:
    globals:
      regime: {ease: 0, lanterns: 0}   # What the captain has done about grievances, and about the dark
      tally: {drinks: 0, seized: 0, parcels: 0, sheltered: 0}
    tables:
      cargo:
        help: Casks and crates that lie about the ship
        columns: {kind: symbol, position: vec3, portions: 0}
    views:
      Cargo: {kind: dots, table: cargo, position: position, colour: kind, label: kind, fixture: true}
    archetypes:
      Guard: {set: {tree: Watchman}}
      Assistant: {set: {tree: Steward}}
      Prisoner: {set: {tree: Inmate, grievance: "random(10, 30)"}}
    rules:
      daylight: {phase: begin, do: "map.light = calendar.night ? 0.5 + 0.4 * regime.lanterns : 1"}
      empties: {table: cargo, if: portions <= 0 or ship.in_port, do: {remove: self}}
    outcomes:
      blows: {value: tally.blows, help: Times that a guard struck someone}
      drinks: {value: tally.drinks, help: Portions of contraband drunk}
      seized: {value: tally.seized, help: Casks that a guard found in time}
      parcels: {value: tally.parcels, help: Parcels taken from supply drops}
      sheltered: {value: tally.sheltered, help: Times that someone ran from the deck in a storm}

  senses:
    sight_range: 12
    field_of_view: 220
    memory: 16
    vagueness: 0.05
    hidden_vagueness: 0.1
    sights:
      Guard: {if: archetype == 'Guard' and awake, remembered: 2s}
      Protester: {if: protesting, remembered: 3s}
      Cask: {table: cargo, if: kind == 'Cask'}
      Crate: {table: cargo, if: kind == 'Crate'}
    stimuli:
      Shouting: {heard: 40, remembered: 10s}
      Blow: {seen: 12, remembered: 5s}
      Thunder: {heard: 5000, remembered: 10s}
      Clinking: {heard: 300, remembered: 20s}
      Bell: {heard: 2000, remembered: 20s}

  utility:
    narrate: false
    every: 1s
    traits:
      nerve: {mean: 0.5, spread: 0.2}
    worth:
      worry: (0.5 + worry / 100) * (1.5 - nerve)
      grievance: grievance / 50
    behaviours:
      Prisoner:
        activities:
          Protest: {if: not calendar.night and grievance > 85 - 50 * nerve, gains: &air {grievance: 12, worry: -8}, scale: 1 - injury / 40, again: 1min}
        responses:
          Protester:
            Ignore: &busy {gains: {hunger: 2, bladder: 2, tiredness: 2}}
            Protest: {if: visible, gains: *air, scale: 1 - injury / 40, again: 1min}
          Blow:
            Cower: {gains: {worry: 14}}
            Glare: {gains: {boredom: 20, grievance: -5}}
          Thunder: &storm
            Ignore: *busy
            Shelter: {if: in_area('Deck'), gains: {worry: 30}}
          Clinking:
            Ignore: *busy
            Look: &curious {gains: {boredom: 12}, pays: false}
          Bell:
            Ignore: *busy
            Look: *curious
          Cask:
            Drink: {if: visible, gains: {boredom: 60, grievance: -25}}
          Crate:
            TakeParcel: {if: visible, gains: {hunger: 25, grievance: 20}}
      Guard:
        responses:
          Protester:
            Ignore: &off_duty {gains: {tiredness: "activity == 'rest' ? 60 : 2"}}
            Confront: {if: visible, gains: {worry: 30}, again: 2s}
          Shouting:
            Ignore: *off_duty
            Look: {gains: {worry: 12}}
          Cask:
            Ignore: *off_duty
            Seize: {if: visible, gains: {worry: 20}}
      Assistant:
        responses:
          Thunder: *storm

  trees:
    files: [people.xml]
    effects:
      Seize:
        - {remove: cargo, where: "kind == 'Cask' and distance(it, self) < 3"}
        - tally.seized += 1
        - {say: "{name} tips a cask overboard"}

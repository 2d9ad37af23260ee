# Guards, assistants and prisoners: their state, their trees, and what they do to each other.
plugins:
  tables:
    globals:
      temper: {protest: 0.02, sneak: 0.25}   # chances: at each idle moment by day, and once each night
      tally: {hired: 0, boarded: 0, delivered: 0, escaped: 0, deaths: 0, quit: 0, protests: 0, blows: 0,
              collapses: 0, accidents: 0, sicknesses: 0, wounds: 0}
    tables:
      agents:
        columns:
          archetype: symbol
          afraid: false
          startled: {type: bool, help: Frightened anew since it last reached a hideout}
          angry: false
          fainted: false
          protesting: false
          order: {type: symbol, help: "cook, heal, rest or nothing"}
          target: id of agents
          eyesight: {type: f32, help: How many metres it sees}
          restless_after: {type: f32, help: The hour of the night at which a prisoner thinks of escape}
          tempted_on: {type: f32, help: The last night on which he did}
          awake: {type: bool, initial: true}

    archetypes:
      Person:
        set:
          position: place('Corridor', random())
          hunger: random(0, 50)
          tiredness: random(0, 50)
          bladder: random(0, 50)
          filth: random(0, 50)
          boredom: random(0, 50)
      Guard: {like: Person, set: {tree: Guard, name: "='Guard ' .. (tally.hired + index + 1)"}}
      Assistant: {like: Person, set: {tree: Assistant, name: "='Assistant ' .. (tally.hired + index + 1)"}}
      Prisoner:
        like: Person
        set:
          tree: Prisoner
          name: "='Prisoner ' .. (tally.boarded + index + 1)"
          position: place('Hold', random())
          restless_after: random(0, 8)

    rules:
      bearing:
        table: agents
        phase: begin
        do: >
          awake = alive and not fainted and using != 'Bed' and using != 'Floor';
          eyesight = calendar.night ? 6 : 10;
          speed = afraid or max(injury, hunger, tiredness, bladder, filth, boredom) > 80 ? 3.5 : 2
      temptation:
        table: agents
        if: >
          archetype == 'Prisoner' and calendar.night and tempted_on < calendar.nights
          and (calendar.time - 21) % 24 >= restless_after
        do: tempted_on = calendar.nights; angry = angry or chance(temper.sneak)
      wounds:
        every: 10s
        do: tally.wounds += sum(agents, injury, alive) * dt / 1min

    outcomes:
      protests: {value: tally.protests, help: Protests started}
      escaped: {value: tally.escaped, help: Prisoners who got off the ship}
      deaths: {value: tally.deaths, help: Crew and prisoners who died}
      collapses: {value: tally.collapses, help: Faints from tiredness}
      accidents: {value: tally.accidents, help: Times that someone found no toilet}
      sicknesses: {value: tally.sicknesses, help: Times that filth made someone ill}
      wounds: {value: tally.wounds, help: Points of injury times the minutes for which they were borne}

  trees:
    files: [trees/prisoner.xml, trees/guard.xml, trees/assistant.xml]
    effects:
      Protest: [tally.protests += 1, {say: "{name} starts a protest"}]
      Escape: [tally.escaped += 1, {say: "{name} escapes"}, {remove: self}]
      Quit: [tally.quit += 1, {say: "{name} quits and leaves the ship"}, {remove: self}]
      Strike:
        - target.injury += 20; target.fainted = true; target.protesting = false; target.angry = false
        - angry = false; tally.blows += 1
        - change: agents
          where: >
            it != self.target and awake and (protesting or archetype == 'Assistant')
            and distance(it, self) <= eyesight and in_sight(position, self.position)
          run: afraid = true; startled = true
        - {say: "{name} strikes {target}"}

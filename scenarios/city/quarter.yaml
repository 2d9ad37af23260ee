description: A twentieth of the city, with 5,000 agents.
include: [tumult:scenarios/city/city.yaml]
plugins:
  map: {repeat: [10, 10]}
  schedule:
    scenes: {House: {count: 1500}, Office: {count: 500}, Pub: {count: 100}}
    people: {Resident: {count: 5000}, Visitor: {count: 500}, Suburbanite: {count: 44500}}

test:   # The quarter stands for the whole city, whose blocks are the same.
  seeds: 1
  variations:
    watched:   # The same, noting where each agent began.
      plugins.tables.tables.agents.columns.began_at: vec3
      plugins.tables.rules.beginning: {table: agents, phase: begin, if: tick == 0, do: began_at = position}
  records:
    choices: {topic: utility.choice, in: watched}
    uses: {topic: needs.start, in: watched}
    starts: {topic: event.start, in: watched}
    arrivals: {topic: schedule.arrive, in: watched}
    departures: {topic: schedule.depart, in: watched}
    dead_ends: {topic: movement.no_way, in: watched}
expect:
  Every response is chosen: >
    any(choices, response == 'Stroll') and any(choices, response == 'Eat') and any(choices, response == 'Rest')
    and any(choices, response == 'Busk') and any(choices, response == 'Quarrel') and any(choices, response == 'Leave')
    and any(choices, response == 'Greet') and any(choices, response == 'Chat') and any(choices, response == 'Listen')
    and any(choices, response == 'Watch') and any(choices, response == 'Flee')
  Stalls and benches are used: any(uses, kind == 'Stall') and any(uses, kind == 'Bench')
  Both events happen: any(starts, event == 'Buskers') and any(starts, event == 'Quarrels')
  Visitors come and go: count(arrivals) > 0 and count(departures) > 0
  Nobody finds no way: count(dead_ends) == 0
  There are about 5,000 agents: 5000 <= mean(watched, agents) <= 5100
  They keep walking: 1 <= mean(watched, walks_a_minute) <= 2 and mean(watched, walking) > 0.75
  They see and hear each other: mean(watched, in_sight) > 3 and mean(watched, hearing) > 0.05
  Nobody ends where they began: {always: "all(agents, position != began_at)", every: 2min, in: watched}
  The crowd stays as dense:
    in: watched
    every: 2min
    always: 9 <= mean(agents as one, count(agents, it != one and distance(it, one) <= one.sight_range)) <= 15

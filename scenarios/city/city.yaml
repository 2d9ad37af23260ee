description: 100,000 agents who see, hear, weigh their options and walk, under a director, among a million scheduled people.
include:
  - tumult:configs/city/streets.yaml
  - tumult:configs/city/citizens.yaml
  - tumult:configs/city/people.yaml
  - tumult:configs/city/director.yaml
  - tumult:configs/city/detail.yaml
tick: 100ms
duration: 2min

plugins:
  # The size. Keep 50 residents to a block, and the crowd is as dense.
  map: {repeat: [50, 40]}
  schedule:
    scenes: {House: {count: 30000}, Office: {count: 10000}, Pub: {count: 2000}}
    people: {Resident: {count: 100000}, Visitor: {count: 10000}, Suburbanite: {count: 890000}}

  tables:
    outcomes:
      people: count(people)
      agents: count(agents)
      in_sight: {value: "mean(agents, sees('Person'))", help: How many others each has in its view cone}
      walks_a_minute: {value: "mean(agents, walk_ticket) / max(time, dt) * 1min", help: Destinations that each has picked}
      walking: {value: "mean(agents, walking)", help: The share who are on their way somewhere}
      hearing: {value: "mean(agents, knows('Hello') + knows('Music') + knows('Shouting') > 0)", help: The share with a sound in mind}
      responding: {value: "mean(agents, response != 'Stroll')", help: The share who have found something better to do than stroll}

test:
  seeds: 1
  variations:
    start: {duration: 200ms, plugins.agents.update_every: 0s}
expect:
  There are 100,000 agents among a million people: min(start, people) == 1000000 and min(start, agents) >= 100000
  Every agent is a person with something to do: {always: "all(agents, person and response)", every: 200ms, in: start}
  Each has about ten others in range:
    in: start
    every: 200ms
    always: 9 <= mean(agents as one, count(agents, it != one and distance(it, one) <= one.sight_range)) <= 12

description: Ten blocks of the city, with 500 agents.
include: [tumult:scenarios/city/city.yaml]
plugins:
  map: {repeat: [5, 2]}
  schedule:
    scenes: {House: {count: 150}, Office: {count: 50}, Pub: {count: 10}}
    people: {Resident: {count: 500}, Visitor: {count: 50}, Suburbanite: {count: 4450}}

description: A twentieth of the city, with 5,000 agents.
include: [city.yaml]
plugins:
  map: {repeat: [10, 10]}
  schedule:
    scenes: {House: {count: 1500}, Office: {count: 500}, Pub: {count: 100}}
    people: {Resident: {count: 5000}, Visitor: {count: 500}, Suburbanite: {count: 44500}}

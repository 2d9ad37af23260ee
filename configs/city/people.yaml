# Everyone's hours. Downtown is always loaded, so whoever is there is an agent. A scenario gives the counts.
plugins:
  calendar: {start: "2030-05-03 13:00", rate: 10}
  schedule:
    archetype: Citizen
    places: [work, pub]
    scenes:
      Downtown: {loaded: true}
    plans:
      Working:
        - {at: work, from: 8am, to: 4pm, days: weekdays, do: work}
        - {at: pub, from: 6pm, to: 9pm, do: drink}
      Day out:
        - {at: Downtown, from: 8am, to: 9am, spot: Underground, do: see the sights}
        - {do: go home}
    people:
      Resident: {home: Downtown}
      Visitor: {home: House, plan: Day out, spread: 12h}
      Suburbanite: {home: House, places: {work: Office, pub: Pub}, plan: Working, spread: 2h}

# The guards stand two watches. By day they make the rounds; by night they stand between the prisoners and the exit.
plugins:
  schedule:
    scenes: {Ship: {loaded: true}}
    plans:
      DayWatch:
        - {from: 7am, to: 8pm, spot: Midships, do: rounds}
        - &below {spot: Quarters, do: rest}
      NightWatch:
        - {from: 7pm, to: 8am, spot: Foredeck, do: sentry}
        - *below
  tables:
    archetypes:
      Guard: {set: {plan: "=(tally.hired + index) % 2 == 0 ? 'DayWatch' : 'NightWatch'"}}

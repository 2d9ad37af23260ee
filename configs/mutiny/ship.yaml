# The prison ship, with nobody at the helm. A scenario includes this and adds a captain, or leaves that to a player.
include: [decks.yaml, needs.yaml, people.yaml, voyage.yaml, orders.yaml]
tick: 500ms
duration: 30min
plugins:
  calendar: {start: "2012-06-04 08:00", day_length: 3min, dawn: 6am, dusk: 9pm}

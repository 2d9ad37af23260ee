# A growing colony, and two storytellers in the manner of RimWorld's, side by side.
#   tumult run directors/rimworld
description: Cassandra's cycle and Randy's whims, with threats that grow with the colony
include: [../../configs/directors/rimworld.yaml]
seed: 1
tick: 1h
duration: 60d
plugins:
  tables:
    globals:
      colony: {wealth: 14000, colonists: 3}
    rules:
      work: {do: colony.wealth += 15 * colony.colonists}
      births: {every: 10d, do: colony.colonists += 1}
    outcomes:
      wealth: colony.wealth
  events:
    Raid: {start: colony.wealth -= size}
    CargoPods: {start: colony.wealth += 500}

test:
  seeds: 1
  variations:
    long: {duration: 530d}
  records:
    cassandra: {topic: event.start, in: long, where: director == 'Cassandra'}
    randy: {topic: event.start, in: long, where: director == 'Randy'}
    big: {topic: event.start, in: long, where: director == 'Randy' and (event == 'Raid' or event == 'Manhunters')}
expect:   # Cassandra's cycle takes 255 hours, and is on for the first 111. There are 50 cycles.
  Cassandra strikes only while her cycle is on: all(cassandra, time % 255h < 111h)
  Her threats are nearly two days apart: all(cassandra, time - previous.time >= 1.9d, previous)
  Every cycle has a threat: count(cassandra, not previous or time - previous.time > 111h) == 50 * count(long)
  No cycle has three: all(cassandra, time - previous.previous.time > 111h, nth > 2)
  Some cycles have one and some have two: 50 * count(long) < count(cassandra) < 100 * count(long)
  Her threats grow tenfold: min(cassandra, size, not next) > 10 * max(cassandra, size, nth == 1)
  Randy acts about every 1.35 days: 1.2 <= 530 * count(long) / count(randy) <= 1.5
  He forces a big threat after 13 days: 13d <= max(big, time - previous.time) <= 13.25d

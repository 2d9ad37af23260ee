description: One leg with three times the prisoners and every upgrade; take one away to see what it is worth
include: [../../configs/mutiny/ship.yaml, ../../configs/mutiny/captain.yaml, ../../configs/mutiny/invariants.yaml]
plugins:
  tables:
    globals:
      voyage: {legs: 1, prisoners: 36, guards: 8, assistants: 10, purse: 3000}
      ship: {money: 3000}
      fittings: {beds: 4, showers: 3, toilets: 3, stoves: 3, gurneys: 4}
    rules:
      captain_refits: null

test:
  seeds: 1..10
  variations:
    no_beds: {plugins.tables.globals.fittings.beds: 0}
    one_shower: {plugins.tables.globals.fittings.showers: 1}
    one_toilet: {plugins.tables.globals.fittings.toilets: 1}
    one_stove: {plugins.tables.globals.fittings.stoves: 1}
    one_gurney: {plugins.tables.globals.fittings.gurneys: 1}
expect:
  With every upgrade most arrive: mean(runs, delivered) > 24
  Jams in doorways keep few from their needs: mean(runs, collapses + accidents) < 4
  Beds prevent collapses: mean(runs, collapses) < mean(no_beds, collapses)
  Showers prevent sickness: mean(runs, sicknesses) < mean(one_shower, sicknesses)
  Toilets prevent accidents: mean(runs, accidents) < mean(one_toilet, accidents)
  Stoves prevent deaths: mean(runs, deaths) < mean(one_stove, deaths)
  Gurneys heal wounds: mean(runs, wounds) < mean(one_gurney, wounds)

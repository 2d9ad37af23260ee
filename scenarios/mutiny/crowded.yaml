description: One leg with three times the prisoners and every upgrade; take one away to see what it is worth
include: [../../configs/mutiny/ship.yaml, ../../configs/mutiny/captain.yaml]
plugins:
  tables:
    globals:
      voyage: {legs: 1, prisoners: 36, guards: 8, assistants: 10, purse: 3000}
      ship: {money: 3000}
      fittings: {beds: 4, showers: 3, toilets: 3, stoves: 3, gurneys: 4}
    rules:
      captain_refits: null
expect:
  With every upgrade most arrive: mean(runs, delivered) > 24

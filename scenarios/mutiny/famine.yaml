description: The same voyage with an empty larder, and ingredients that nobody can afford
include: [../../configs/mutiny/ship.yaml, ../../configs/mutiny/captain.yaml, ../../configs/mutiny/invariants.yaml]
plugins:
  tables:
    globals:
      stores: {food: 10, ingredients: 0}
timeline:
  - {at: 0s, do: world.write, with: {table: prices, ids: [ingredients], columns: {price: [1000]}}}

test: {seeds: 1..10}
expect:
  Many starve: mean(runs, deaths) > 7

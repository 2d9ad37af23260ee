description: The same voyage with an empty larder, and ingredients that nobody can afford
include: [voyage.yaml]
plugins:
  tables:
    globals:
      stores: {food: 10, ingredients: 0}
timeline:
  - {at: 0s, do: world.write, with: {table: prices, ids: [ingredients], columns: {price: [1000]}}}

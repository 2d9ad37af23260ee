description: A horde that is large enough to be worth threads, and a director that keeps it topped up.
include: [director.yaml]
tick: 100ms
duration: 30s

plugins:
  tables:
    tables:
      agents:
        columns: {health: 100}
        rows: [{count: 5000, health: "random(20, 100)"}]
    archetypes:
      Zombie: {table: agents}
    rules:
      dying: {table: agents, if: health <= 0, do: {remove: self}}
    outcomes: {horde: count(agents)}
  trees: {files: [trees/shamble.xml], default: Shamble}

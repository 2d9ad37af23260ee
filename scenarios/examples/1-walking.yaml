description: A map, and a walker who finds another way when a door is locked.
tick: 500ms
duration: 1min

plugins:
  map:
    grid: |
      #############
      #S....n....E#
      #.#########.#
      #.....s.....#
      #############
    points: {Start: S, End: E}
    doors: {North: {at: n}, South: {at: s}}

  movement: {}

  tables:
    tables:
      agents:
        columns: {arrived: false}
        rows: [{name: Ada, position: place('Start')}]
    rules:
      arrival:
        table: agents
        if: in_area('End') and not arrived
        do: [arrived = true, {say: "{name} arrives"}]
    outcomes:
      arrived: count(agents, arrived)

timeline:
  - {at: 0s, do: movement.go, with: {agent: Ada, to: End}}
  - {at: 1s, do: map.door, with: {door: North, locked: true}}   # She walks up to it, and goes round.
  - {at: 30s, do: map.door, with: {door: South, locked: true}}
  - {at: 31s, do: movement.go, with: {agent: Ada, to: Start}}   # Now there is no way, and the run says so.

# A sensible captain, who plays through the same commands as anyone else.
plugins:
  tables:
    rules:
      captain_shops:
        every: 10s
        if: ship.money >= 150
        do:
          - {if: stores.ingredients < 40, command: ship.buy, with: {what: ingredients, amount: 40}}
          - {if: stores.medicines < 8, command: ship.buy, with: {what: medicines, amount: 10}}
          - {if: stores.tobacco < 30, command: ship.buy, with: {what: tobacco, amount: 40}}
          - {if: stores.alcohol < 5, command: ship.buy, with: {what: alcohol, amount: 5}}
          - {if: stores.paper < 20, command: ship.buy, with: {what: paper, amount: 30}}
          - {if: stores.soap < 20, command: ship.buy, with: {what: soap, amount: 30}}
      captain_refits:
        every: 5s
        if: ship.in_port and ship.leg < voyage.legs and ship.money >= 700
        do:
          - {if: fittings.toilets < 2, command: ship.upgrade, with: {what: toilets}}
          - {if: fittings.showers < 2, command: ship.upgrade, with: {what: showers}}
          - {if: fittings.beds < 1, command: ship.upgrade, with: {what: beds}}
          - {if: "count(agents, archetype == 'Guard') < voyage.guards", command: ship.hire, with: {who: Guard}}
          - {if: "count(agents, archetype == 'Assistant') < voyage.assistants", command: ship.hire, with: {who: Assistant}}
      captain_orders:
        every: 2s
        if: any(agents, archetype == 'Assistant' and alive and not (afraid or angry or order))
        do:
          - if: >
              stores.food < count(agents, alive) and stores.ingredients > 0
              and count(agents, alive and order == 'cook') < fittings.stoves
            do: {command: order.cook}
            else:
              if: >
                stores.medicines > 0 and any(spots, wants_help and not helper)
                and count(agents, alive and order == 'heal') < fittings.gurneys
              command: order.heal
      captain_watches:   # An alarm hurts everyone, so it waits until a protest has routed a guard.
        every: 2s
        if: >
          ship.alarm == 0 and count(agents, protesting) >= 6 and mean(agents, injury, protesting) < 20
          and any(agents, archetype == 'Guard' and afraid)
        do: {command: order.alarm}

# What the player can do. Each command is a button on the monitor page, under the purse and the stores.
plugins:
  tables:
    show_globals: false
    views:
      Ship: {kind: status, table: ship, columns: [money, leg, in_port, seconds_left]}
      Terms: {kind: status, table: voyage, columns: [legs, quota, fare, wage]}
      Stores: {kind: status, table: stores}
      Fittings: {kind: status, table: fittings}
      Prices: {kind: status, table: prices, label: name, value: price}
      How to play:
        kind: guide
        help: |
          Bring at least the quota of prisoners to port alive, on every leg. Each pays the fare, and each of the crew costs the wage.
          Keep the stores full. Fittings and crew are sold only in port. Space starts and stops time.
      Verdict:
        kind: verdict
        won: The voyage is over
        lost: The quota was missed
        outcomes: [delivered, on_the_last_leg, escaped, deaths, profit]

    tables:
      prices:
        columns: {name: symbol, price: 0, most: {type: f32, help: How many of a fitting the ship has room for}}
        rows:
          - {name: ingredients, price: 1}
          - {name: medicines, price: 3}
          - {name: alcohol, price: 2}
          - {name: tobacco, price: 0.5}
          - {name: paper, price: 0.5}
          - {name: soap, price: 0.5}
          - {name: beds, price: 40, most: 4}
          - {name: showers, price: 80, most: 3}
          - {name: toilets, price: 80, most: 3}
          - {name: stoves, price: 80, most: 3}
          - {name: gurneys, price: 60, most: 4}
          - {name: Guard, price: 80}
          - {name: Assistant, price: 80}

    commands:
      order.alarm:
        help: For 30 seconds, guards hunt prisoners and strike any that they see
        refuse:
          There are no guards: not any(agents, archetype == 'Guard' and alive)
        do: [ship.alarm = 30s, {say: The alarm sounds}]
      order.cook:
        help: An assistant cooks 20 portions
        refuse:
          There are no ingredients: stores.ingredients < 1
          No assistant will listen: not any(agents, archetype == 'Assistant' and alive and not (afraid or angry or order))
          Every stove already has a cook: count(agents, alive and order == 'cook') >= fittings.stoves
        do:
          - change: agents
            where: &free_assistant archetype == 'Assistant' and alive and not (afraid or angry or order)
            count: 1
            set: {order: cook}
          - {say: An assistant is sent to cook}
      order.heal:
        help: An assistant heals a patient who waits in the infirmary
        refuse:
          There are no medicines: stores.medicines < 1
          No assistant will listen: not any(agents, archetype == 'Assistant' and alive and not (afraid or angry or order))
          Nobody is waiting to be healed: not any(spots, wants_help)
        do:
          - {change: agents, where: *free_assistant, count: 1, set: {order: heal}}
          - {say: An assistant is sent to the infirmary}
      order.rest:
        help: The most tired guard who will listen goes to sleep
        refuse:
          No guard will listen: not any(agents, archetype == 'Guard' and alive and not (afraid or angry or order))
        do:
          - >
            guard := best(agents, tiredness, archetype == 'Guard' and alive and not (afraid or angry or order));
            guard.order = 'rest'
          - {say: The most tired guard is sent to rest}

      ship.buy:
        help: Buys supplies, at any time. Food cannot be bought, only cooked
        params:
          what: {type: one of ingredients|medicines|alcohol|tobacco|paper|soap}
          amount: {type: integer 1..1000, default: 50}
        refuse:
          There is not enough money: ship.money < prices[what].price * amount
        do:
          - >
            ship.money -= prices[what].price * amount;
            stores.ingredients += (what == 'ingredients') * amount;
            stores.medicines += (what == 'medicines') * amount;
            stores.alcohol += (what == 'alcohol') * amount;
            stores.tobacco += (what == 'tobacco') * amount;
            stores.paper += (what == 'paper') * amount;
            stores.soap += (what == 'soap') * amount
          - {say: "The captain buys {amount} {what} for {prices[what].price * amount}"}
      ship.upgrade:
        help: Adds a fitting, in port
        params:
          what: {type: one of beds|showers|toilets|stoves|gurneys}
        refuse:
          The ship is at sea: not ship.in_port
          There is not enough money: ship.money < prices[what].price
          There is no room for another: >
            prices[what].most <= (what == 'beds' ? fittings.beds : what == 'showers' ? fittings.showers :
            what == 'toilets' ? fittings.toilets : what == 'stoves' ? fittings.stoves : fittings.gurneys)
        do:
          - >
            ship.money -= prices[what].price;
            fittings.beds += what == 'beds';
            fittings.showers += what == 'showers';
            fittings.toilets += what == 'toilets';
            fittings.stoves += what == 'stoves';
            fittings.gurneys += what == 'gurneys'
          - {say: "The captain adds to the {what} for {prices[what].price}"}
      ship.hire:
        help: Takes on crew, in port
        params:
          who: {type: one of Guard|Assistant}
        refuse:
          The ship is at sea: not ship.in_port
          There is not enough money: ship.money < prices[who].price
        do:
          - ship.money -= prices[who].price
          - {spawn: Guard, if: who == 'Guard'}
          - {spawn: Assistant, if: who == 'Assistant'}
          - tally.hired += 1
          - {say: "The captain hires another {who} for {prices[who].price}"}
      ship.sail:
        help: Leaves port now
        refuse:
          The ship is at sea: not ship.in_port
        do: [ship.seconds_left = 0, {say: The captain gives the order to sail}]

# Ports and legs. The ship takes on prisoners, sails for three days, and is paid for those who are still aboard.
plugins:
  tables:
    globals:
      voyage: {legs: 3, leg_seconds: 540, port_seconds: &stay 30, prisoners: 12, quota: 6, fare: 110, wage: 30,
               guards: 4, assistants: 2, purse: &purse 1000}
      ship: {money: *purse, leg: 0, in_port: true, seconds_left: *stay, alarm: 0, missed_quota: false, landed: 0}

    rules:
      fitting_out:
        phase: begin
        if: tick == 0
        do:
          - {spawn: Guard, count: voyage.guards}
          - tally.hired += voyage.guards
          - {spawn: Assistant, count: voyage.assistants}
          - tally.hired += voyage.assistants
      clocks:
        do: ship.seconds_left = max(ship.seconds_left - dt, 0); ship.alarm = max(ship.alarm - dt, 0)
      departure:
        after: [clocks]
        if: ship.in_port and ship.seconds_left == 0 and ship.leg < voyage.legs
        do:
          - ship.in_port = false; ship.leg += 1; ship.seconds_left = voyage.leg_seconds
          - {spawn: Prisoner, count: voyage.prisoners}
          - tally.boarded += voyage.prisoners
          - {say: "Leg {ship.leg} begins, with {voyage.prisoners} prisoners"}
      landfall:
        after: [departure]
        if: not ship.in_port and ship.seconds_left == 0
        do:
          - {say: "Landfall, with {count(agents, alive and archetype == 'Prisoner')} prisoners to deliver; the quota is {voyage.quota}"}
          - >
            heads := count(agents, alive and archetype == 'Prisoner');
            tally.delivered += heads; ship.landed = heads;
            ship.money += heads * voyage.fare - count(agents, alive and archetype != 'Prisoner') * voyage.wage;
            ship.missed_quota = heads < voyage.quota;
            ship.in_port = true; ship.seconds_left = voyage.port_seconds
          - {say: "After fares and wages, the purse holds {ship.money}"}
          - {remove: agents, where: not alive or archetype == 'Prisoner'}

    end:
      The quota was missed: ship.missed_quota
      The voyage is over: ship.in_port and ship.leg == voyage.legs and not ship.missed_quota

    outcomes:
      delivered: {value: tally.delivered, help: Prisoners brought to port alive}
      on_the_last_leg: {value: ship.landed, help: Prisoners brought to the latest port}
      money: {value: ship.money, help: What is in the purse}
      profit: {value: ship.money - voyage.purse, help: The same less what it held at the start}

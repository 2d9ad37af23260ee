# What the captain is offered, and what is learned from his answers. Events carry the same three memes.
plugins:
  memes:
    vocabulary: [discipline, comfort, daring]
    profiles: [captain]
  packages:
    variables: {deals: 0, hearings: 0, next_riot: 0}
    packages:
      # Whatever waits for his answer: two deals in each port but the last, a riot, or every third protest's ringleader.
      business:
        pick: first
        options:
          Ashore:
            text: The chandler comes aboard with his wares
            if: ship.in_port and ship.leg < voyage.legs and deals < 2 * (ship.leg + 1) and ship.money >= 100
            do: deals = max(deals, 2 * ship.leg) + 1
            call: chandler
          Riot:
            text: The prisoners riot
            if: count(agents, protesting) >= 6 and time >= next_riot
            do: next_riot = time + 3min
            call: riot
          Hearing:
            text: The ringleader of the protests is brought before the captain
            if: not ship.in_port and tally.protests >= 3 * (hearings + 1)
            do: hearings += 1
            call: hearing

      # The three that best suit the captain. A stranger is shown the first three, one of each sort.
      chandler:
        offer: 3
        options:
          Lanterns:
            text: The captain hangs lanterns for 40, so that the night watch can see
            memes: {discipline: 1}
            once: true
            do: ship.money -= 40; regime.lanterns = 1
          Hammocks:
            text: The captain buys two hammocks for 60
            memes: {comfort: 1}
            if: fittings.beds <= 2
            do: ship.money -= 60; fittings.beds += 2
          ShortCut:
            text: The captain buys a chart of the reefs for 40, which saves half a minute a leg
            memes: {daring: 1}
            once: true
            do: ship.money -= 40; voyage.leg_seconds -= 30
          Marine:
            text: The captain signs on a marine for 80
            memes: {discipline: 1}
            if: count(agents, archetype == 'Guard') < 6
            do: {command: ship.hire, with: {who: Guard}}
          Fiddler:
            text: The captain takes on a fiddler for 50
            memes: {comfort: 1}
            once: true
            do: ship.money -= 50; regime.ease += 4
          Overload:
            text: The captain agrees to carry two more prisoners a leg
            memes: {daring: 1}
            if: voyage.prisoners < 16
            do: voyage.prisoners += 2
          Irons:
            text: The captain buys leg irons for 40, which are resented but keep men in at night
            memes: {discipline: 1}
            once: true
            do: ship.money -= 40; temper.sneak /= 2; regime.ease -= 3
          Gurney:
            text: The captain fits out the infirmary for 70
            memes: {comfort: 1}
            if: fittings.gurneys < 3
            do: ship.money -= 70; fittings.gurneys += 1; stores.medicines += 10
          HardCases:
            text: The captain takes hard cases, who pay better and run oftener
            memes: {daring: 1}
            once: true
            do: voyage.fare += 20; temper.sneak *= 1.5
          Drill:
            text: The captain pays 20 for drill, which steadies the guards
            memes: {discipline: 1}
            once: true
            do: [ship.money -= 20, {change: agents, where: archetype == 'Guard', run: nerve += (1 - nerve) / 4}]
          Larder:
            text: The captain fills the larder for 40
            memes: {comfort: 1}
            do: ship.money -= 40; stores.food += 30
          Wager:
            text: The captain stakes 50 at cards
            memes: {daring: 1}
            do: "ship.money += chance(0.5) ? 50 : -50"

      riot:
        offer: 3
        options:
          Alarm: {text: The captain calls out the guard, memes: {discipline: 1}, do: {command: order.alarm}}
          Parley:
            text: The captain buys peace with 60 in shore money
            memes: {comfort: 1}
            do: [ship.money -= 60, {change: agents, where: protesting, run: grievance -= 10}]
          Wait: {text: The captain lets them shout, memes: {daring: 1}}

      hearing:
        offer: 3
        options:
          Flog:
            text: The captain has the ringleader flogged
            memes: {discipline: 1}
            do: >
              man := best(agents, grievance, alive and archetype == 'Prisoner');
              man.injury += 15; man.worry = 100; man.grievance -= 30
          Listen:
            text: The captain hears the ringleader out, and pays 15 for what he asks
            memes: {comfort: 1}
            do: >
              man := best(agents, grievance, alive and archetype == 'Prisoner');
              man.grievance -= 30; ship.money -= 15
          Laugh:
            text: The captain laughs, and sends the ringleader back
            memes: {daring: 1}

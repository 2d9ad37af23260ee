# A campaign that shapes itself to its player: missions, inventions and company follow what they have chosen.
# A simulated player with hidden tastes plays it here. A game leaves `players` out and sends `packages.choose`.
description: Ten days in the Machine City.
tick: 1h
duration: 10d
plugins:
  memes:
    folder: memes
    cap: 0.34
    vocabulary: [armour, cruelty, exploring, friend, greed, heavyweapons, heights, horror, hotfireydeath, humour,
                 kindness, lightweapons, madscience, melee, order, puzzles, rebellion, robots, speed, stealth, talk,
                 tinkering]

  packages:
    folder: packages
    variables:
      scientist: casey                      # whose packages `science` and `social` lead to
      caseygraphics: caseygraphicsdefault
      companion: banter_alone
      scrap: 0
    params: {mood: calm}
    players:
      every: 4h
      play: [missions, banter, missions, science, social, tavern]   # a game also asks `portrait`, with a mood

  tables:
    tables:
      characters:
        columns: {name: text}
        rows: [{name: Casey}, {name: Finkle}, {name: Brick}, {name: Marlow}]
      profiles:
        columns: {with_you: id of characters}
    relations:
      friendships: {between: [profiles, characters], columns: {level: 0}}
    outcomes:
      friendship: mean(profiles, liking('friend'))
      close_friends: count(friendships, level >= 2)
      hired_finkle: mean(profiles, scientist == 'finkle')

test:
  seeds: 1
  variations:   # 200 simulated players make 20 choices each.
    crowd: &crowd {duration: 80h, plugins.packages.players: {count: 200, play: [missions]}}
    sums: {<<: *crowd, plugins.memes.learning: sums}
expect:
  Learning does twice as well as the best fixed order: mean(crowd, top_offer) >= 2 * mean(crowd, top_offer_fixed)
  It does no worse than plain sums: mean(crowd, top_offer) >= mean(sums, top_offer)

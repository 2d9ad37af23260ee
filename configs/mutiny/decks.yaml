# The plan of the ship. Its bow is on the right, and E is the only way off.
plugins:
  movement: {radius: 0.2}
  map:
    grid: |
      ##################################========~~~~~~
      #b.b.b.b...h#.g.g.g.g.h#T.T.T....#....x.x.===~~~
      #.....Q.....#....I.....#....B...S#........x.x==~
      #f.f.f......#..........#......S.S#...#.#......=~
      #########/#####/###########/######...#h#.......=
      #................................#...###.......=
      #..1..........C.....2..........3./.....D...4..E=
      #................................#...###.......=
      ####/###############/#######/#####...#h#.......=
      #.........h.#a.........k.k.k.....#...#.#......=~
      #...H.......#.a..t.t.t.t...K.....#..5........==~
      #h..........#a...t.t.t.t.........#........===~~~
      ##################################========~~~~~~
    areas:
      Quarters: {room: Q}
      Infirmary: {room: I}
      Bathroom: {room: B}
      Canteen: {room: K}
      Hold: {room: H}
      Corridor: {room: C}
      Deck: {room: D}
      Hideouts: h
      Beds: b
      Floor: f
      Gurneys: g
      Toilets: T
      Showers: S
      Stoves: k
      Tables: t
      Bar: a
      Rail: x
    points: {Stern: "1", Midships: "2", Hatch: "3", Foredeck: "4", Starboard: "5", Exit: E}
    routes:
      Rounds: [Stern, Midships, Hatch, Foredeck, Starboard, Hatch]

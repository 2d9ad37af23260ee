# One block of 40 m by 40 m, which a scenario repeats. It has room for 50 agents.
plugins:
  map:
    cell: 2
    grid: |
      ,,,,,,,,,,,,,,,,,,,,
      ,,,,,,,,,,,,,,,,,,,,
      ,,,,,,,,,,,,,,,,,,,,
      ,,,######,,,######,,
      ,,,######,,,######,,
      ,,,######,,,######,,
      ,,,######,,,######,,
      ,,,######,,,######,,
      ,,,,f,,f,,,,######,,
      ,,,,,,,,,,,,######,,
      ,,,,,,,,,,,,,,f,,,,,
      ,,,,,,,,,,,,,,,,,,,,
      ,,,####,,,,,,,,,,,,,
      ,,,####,,b,,,,,,b,,,
      ,,,####,,,,,~~,,,,,,
      ,,,####f,,,,~~,,,,,,
      ,,,####,,,,,,,,,,,,,
      ,,,####,,b,,,,,,b,,,
      ,,,,,,,,,,,,,,,,,,,,
      ,,,,,,,,,,,,,,,,,,,u
    areas: {Downtown: ",", Stalls: f, Benches: b, Underground: u}
  movement: {radius: 0.3}
  needs:
    spots:
      Stall: {at: Stalls, range: 60, satisfies: {food: 4}}
      Bench: {at: Benches, range: 60, satisfies: {sleep: 3}}

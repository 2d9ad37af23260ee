description: The same guards and the same thief, on a navigation mesh. The computers are upstairs.
include: [tumult:scenarios/compound/stealth.yaml]
plugins:
  map: null
  navmesh:
    file: ../../configs/compound/two-storeys.obj
    see_through: [Fence]
    light: 0.2
    areas:
      Grounds: {box: [9, 5, 0, 61, 29, 6]}
      Yard: {box: [34, 10, 0, 46, 28, 2], light: 0.9}
      Mess: {box: [50, 20, 0, 54, 24, 2]}
    points:
      {Computers: [21, 17, 3], Van: [3, 3, 0], Hole: [19, 5, 0], WestFence: [5, 21, 0], EastFence: [65, 13, 0],
       Road: [37, 31, 0], Home: [73, 3, 0], Bar: [73, 21, 0], Depot: [69, 33, 0], Town: [73, 33, 0],
       NW: [13, 9, 0], NE: [57, 9, 0], SE: [57, 27, 0], SW: [13, 27, 0],
       DoorLeft: [45, 13, 0], DoorRight: [41, 19, 0], GateLeft: [35, 27, 0], GateRight: [41, 27, 0]}
    doors:
      Gate: {box: [36, 29, 0, 38, 29, 2], locked: true}
      Panel: {box: [9, 18, 0, 9, 20, 2], locked: true}
      Wicket: {box: [56, 29, 0, 58, 29, 2], open: true}
      OfficeDoor: {box: [33, 14, 0, 33, 16, 2]}
      MessDoor: {box: [47, 22, 0, 47, 24, 2]}
    routes:
      Fence: [NW, NE, SE, SW]
      Rounds: [SE, GateLeft, DoorRight, NE]
      Door: [DoorLeft, DoorRight]
      Gatehouse: [GateLeft, GateRight]

test:
  seeds: 1..20
  variations:
    explosives: {plugins.tables.archetypes.Intruder.set.tree: Explosives}
    gunfight: {plugins.tables.archetypes.Intruder.set.tree: Gunfight}
    bribe: {plugins.tables.archetypes.Intruder.set.tree: Bribe}
    charm: {plugins.tables.archetypes.Intruder.set.tree: Charm, plugins.tables.archetypes.Accomplice.set.tree: Flirt}
expect:
  The quiet ways in mostly work: mean(runs, stolen) > 0.5 and mean(charm, stolen) > 0.5
  So can the others: min(mean(explosives, stolen), mean(gunfight, stolen), mean(bribe, stolen)) > 0
  The guards often win a gunfight: mean(gunfight, stolen) < 0.8
  Gunfire routs some of them: mean(gunfight, fled) >= 1
  They hear an explosion: mean(explosives, alarms) >= 1

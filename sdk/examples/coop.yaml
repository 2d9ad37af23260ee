# The content of coop/run without its simulated players, for the games in cpp-coop and csharp-coop.
include: ["tumult:configs/coop/game.yaml"]
plugins:
  tables:
    commands:
      coop.sight:   # These games have no physics of their own, so they ask the level.
        help: Whether two agents can see each other
        params: {from: id of agents, to: id of agents}
        result: {clear: "in_sight(from, to)"}

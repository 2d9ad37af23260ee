# Stands in for the game: it plays the four players, and answers the enemies' leaves as a game would.
plugins:
  senses:
    sight_range: 10
    field_of_view: 360
    memory: 4
    squad: team
    sights:
      Enemy: {if: team == 'enemy', for: observer.team == 'player', builds: 600ms, fades: 2s, remembered: 3s, shared: true}
  trees:
    files: [enemies.xml, players.xml]
    effects:
      Shot: {change: agents, where: "team == 'enemy' and distance(it, self.mark) < 2", run: health -= 10}   # a shotgun's spread
  tables:
    tables:
      agents:
        columns: {rooms_reached: u8, mark: id of agents}
    archetypes:
      Player: {set: {tree: Player, speed: 1.5}}
    rules:
      sights: {table: intents, if: leaf == 'ClearShot' and state == 'open', do: "answer = in_sight(agent, target) ? 'success' : 'failure'"}
      blows:
        table: intents
        if: leaf != 'ClearShot' and state == 'open' and (tick - since) * dt >= windup
        do: "answer = (leaf == 'Strike' ? distance(agent, target) < 2 : in_sight(agent, target) and chance(0.8)) ? 'success' : 'failure'"

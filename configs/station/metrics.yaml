# What the director measures on the station. A scale is how much of one metric matters as much as a scale of another.
plugins:
  anomaly: {each: 10, if_severe: 20, if_growing: 40}
  combat: {unarmed: 10, best_weapon: 15, per_death: 20, per_damage: 0.05, if_critical: 10}
  door: {all_hacked: 200, all_fire: 400, all_pressure: 200, all_unpowered: 100}
  food: {if_peckish: 2, if_starving: 5}
  puddle: {usual_cost: 0.1, costs: {water: 0.02, blood: 0.2, lube: 0.3}}
  director:
    players: count(crew, alive)
    metrics:
      Anomaly: {scale: 60}
      Atmos: {scale: 50}
      Death: {scale: 100}
      Friend: {scale: 100}
      Hostile: {scale: 25}
      Hunger: {scale: 30}
      Medical: {scale: 40}
      Mess: {scale: 80}
      Power: {scale: 20}
      Security: {scale: 30}
      Thirst: {scale: 30}
      Combat: {sum: [Friend, Hostile], scale: 100}   # below zero while the crew is the stronger side

description: Needs, and spots that meet them. Five campers share two seats, three beds and too little food.
tick: 1s
duration: 20min

plugins:
  map:
    grid: |
      ##############
      #bbb#........#
      #...+...tt...#
      #####........#
      ##############
    areas: {Beds: b, Seats: t, Clearing: {room: t}}

  movement: {}

  needs:
    needs:                                        # In order of priority.
      hunger:
        rate: 0.25                                # Points a second, up to 100.
        trigger: 60
        at_limit: [alive = false, {say: "{name} starves"}]
      tiredness: {rate: 0.1 + hunger / 500}       # One need can feed another.
    spots:
      Seat: {at: Seats, satisfies: {hunger: 5}, stock: camp.food, portion: 4s}
      Bed: {at: Beds, satisfies: {tiredness: 3}}

  trees:
    default: Camper
    xml: |
      <root BTCPP_format="4">
        <BehaviorTree ID="Camper">
          <ReactiveFallback>
            <Satisfy/>
            <Wander area="Clearing" pause="5s"/>
          </ReactiveFallback>
        </BehaviorTree>
      </root>

  tables:
    globals:
      camp: {food: 70}                            # Try --set plugins.tables.globals.camp.food=200
    tables:
      agents:
        rows:
          - count: 5
            name: "='Camper ' .. (index + 1)"
            position: place('Clearing', random())
            hunger: random(0, 50)
    outcomes:
      survivors: count(agents, alive)
      food_left: camp.food

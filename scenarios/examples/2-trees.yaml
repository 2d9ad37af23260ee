description: Behaviour trees. A guard breaks off his round to chase a thief, and then carries on.
tick: 500ms
duration: 5min

plugins:
  map:
    grid: |
      ###################
      #a.......#.......b#
      #........+........#
      #...$$...#........#
      #####+########+####
      #d...............c#
      #########D#########
    areas: {Gold: $}
    points: {A: a, B: b, C: c, D: d, Den: D}
    routes: {Round: [A, B, C, D]}

  movement: {}

  tables:
    globals:
      score: {stolen: 0, caught: 0}
    tables:
      agents:
        columns: {loot: 0, thief: id of agents}
        rows:
          - {name: Bram, tree: Guard, position: place('B')}
          - {name: Sly, tree: Thief, position: place('Den')}
    outcomes: {stolen: score.stolen, caught: score.caught}

  trees:
    effects:
      Arrest: [thief.loot = 0; score.caught += 1, {say: "{name} takes the gold back from {thief.name}"}]
      Stash: [loot = 0; score.stolen += 1, {say: "{name} gets away with it"}]
    xml: |
      <root BTCPP_format="4">
        <BehaviorTree ID="Guard">
          <!-- A reactive node tries its first child again in every tick, so the chase interrupts the round. -->
          <ReactiveFallback>
            <Sequence>
              <FindNearest within="8" where="loot > 0" found="{thief}"/>
              <GoTo target="{thief}" within="1" pace="1.5"/>
              <Affect if="thief.loot > 0" do="Arrest"/>
            </Sequence>
            <Patrol route="Round" pause="3s"/>
          </ReactiveFallback>
        </BehaviorTree>
        <BehaviorTree ID="Thief">
          <Sequence>
            <GoTo place="Gold" _onSuccess="loot = 1"/>
            <GoTo place="Den"/>
            <Affect if="loot > 0" do="Stash"/>
          </Sequence>
        </BehaviorTree>
      </root>

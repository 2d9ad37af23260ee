<!-- A child for each of a citizen's activities and responses. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Citizen">
    <Utility behaviour="Citizen">
      <Sequence name="Stroll">
        <!-- So that the whole city does not ask for a path in the first tick. -->
        <Wait for="{dawdle}" _skipIf="dawdle == 0" _post="dawdle = 0"/>
        <Wander radius="200"/>
      </Sequence>
      <Satisfy name="Eat" need="food"/>
      <Satisfy name="Rest" need="sleep"/>
      <SubTree ID="MakeANoise" name="Busk" noise="Music"/>
      <SubTree ID="MakeANoise" name="Quarrel" noise="Shouting"/>
      <FollowSchedule name="Leave"/>

      <Sequence name="Greet">
        <Face toward="{focus_at}"/>
        <Emit stimulus="Hello"/>
        <Wait for="3s"/>
      </Sequence>
      <Sequence name="Chat">
        <Face toward="{focus_at}"/>
        <Wait for="3s"/>
      </Sequence>
      <Sequence name="Listen">
        <GoTo target="{focus_at}" within="5"/>
        <Wait for="10s"/>
      </Sequence>
      <Sequence name="Watch">
        <Face toward="{focus_at}"/>
        <Wait for="6s"/>
      </Sequence>
      <Flee target="{focus_at}" distance="25" pace="2"/>
    </Utility>
  </BehaviorTree>

  <BehaviorTree ID="MakeANoise">
    <Repeat num_cycles="6" _while="urge != ''" _post="urge = ''">
      <Sequence>
        <Wait for="{@breath}"/>
        <Emit stimulus="{noise}"/>
      </Sequence>
    </Repeat>
  </BehaviorTree>
</root>

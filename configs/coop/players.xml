<!-- A simulated player walks the level with the party, and shoots on the way. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Player">
    <Parallel>
      <SequenceWithMemory>
        <SubTree ID="Search" room="Shops"/>
        <SubTree ID="Search" room="Court"/>
        <SubTree ID="Search" room="Stairs"/>
        <SubTree ID="Search" room="Landing"/>
        <SubTree ID="Search" room="Gallery"/>
        <SubTree ID="Search" room="Offices"/>
        <SubTree ID="Search" room="SafeRoom"/>
      </SequenceWithMemory>
      <KeepRunningUntilFailure><ForceSuccess><SubTree ID="Shoot"/></ForceSuccess></KeepRunningUntilFailure>
    </Parallel>
  </BehaviorTree>

  <!-- Goes to a room, waits there for the others, and looks through it. -->
  <BehaviorTree ID="Search">
    <Sequence>
      <RetryUntilSuccessful num_attempts="-1">
        <ReactiveSequence>
          <ScriptCondition code="not down"/>
          <GoTo place="{room}"/>
        </ReactiveSequence>
      </RetryUntilSuccessful>
      <Script code="rooms_reached += 1"/>
      <RetryUntilSuccessful num_attempts="-1">
        <Delay delay_msec="500"><ScriptCondition code="all(agents, rooms_reached >= self.rooms_reached, team == 'player')"/></Delay>
      </RetryUntilSuccessful>
      <Wait for="20s"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Shoot">
    <Sequence>
      <Wait for="500ms"/>
      <ScriptCondition code="not down and sees('Enemy') > 0 and chance(skill)"/>
      <Script code="mark = nearest_seen('Enemy')"/>
      <Affect target="{mark}" do="Shot"/>
    </Sequence>
  </BehaviorTree>
</root>

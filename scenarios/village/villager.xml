<root BTCPP_format="4">
  <BehaviorTree ID="Villager">
    <ReactiveFallback>
      <Satisfy/>
      <FollowSchedule/>
    </ReactiveFallback>
  </BehaviorTree>
</root>

<root BTCPP_format="4">
  <BehaviorTree ID="Shamble">
    <Sequence>
      <Wait for="1s"/>
      <Script code="health -= random(0, 4)"/>
    </Sequence>
  </BehaviorTree>
</root>

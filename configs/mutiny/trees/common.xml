<!-- What everyone shares. Each tree tries, in every tick: fear, anger, orders, needs, and then its own pastime. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Faint">
    <Wait name="Lie senseless" for="15s" _while="fainted" _onSuccess="fainted = false"/>
  </BehaviorTree>

  <!-- Runs to a hideout and lies low. A new fright meanwhile sends it to another. -->
  <BehaviorTree ID="Hide">
    <RetryUntilSuccessful num_attempts="-1" _onSuccess="afraid = false">
      <Sequence>
        <GoTo place="Hideouts" _onSuccess="startled = false"/>
        <ReactiveSequence>
          <ScriptCondition code="not startled"/>
          <Wait name="Lie low" for="{for}"/>
        </ReactiveSequence>
      </Sequence>
    </RetryUntilSuccessful>
  </BehaviorTree>

  <!-- The first need past its trigger that has a free spot. The triggers and spots are in needs.yaml. -->
  <BehaviorTree ID="Needs">
    <Satisfy/>
  </BehaviorTree>

  <BehaviorTree ID="Leave">
    <Sequence>
      <GoTo place="Exit"/>
      <Affect do="{how}"/>
    </Sequence>
  </BehaviorTree>
</root>

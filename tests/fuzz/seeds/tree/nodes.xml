<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <ReactiveFallback>
      <Sequence _skipIf="a > 3" _post="a += 1"><ScriptCondition code="mood == 'calm'"/><Wait for="2s"/></Sequence>
      <Parallel success_count="1"><Repeat num_cycles="2"><Script code="b := a"/></Repeat><Sleep msec="1500"/></Parallel>
      <Switch2 variable="{a}" case_1="1" case_2="2"><AlwaysFailure/><SubTree ID="Inner" x="{a}"/><AlwaysSuccess/></Switch2>
    </ReactiveFallback>
  </BehaviorTree>
  <BehaviorTree ID="Inner"><Timeout msec="100"><Inverter><SetBlackboard output_key="x" value="3"/></Inverter></Timeout></BehaviorTree>
</root>

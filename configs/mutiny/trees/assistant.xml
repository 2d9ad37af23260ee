<root BTCPP_format="4">
  <include path="common.xml"/>

  <BehaviorTree ID="Assistant">
    <ReactiveFallback>
      <SubTree ID="Faint"/>
      <SubTree name="Afraid" ID="Hide" for="5s" _while="afraid"/>
      <SubTree name="Angry" ID="Leave" how="Quit" _while="angry"/>
      <Sequence name="Heal on order" _while="order == 'heal'" _post="order = ''">
        <GoTo place="Infirmary" pace="1.5" _skipIf="any(spots, wants_help)"/>
        <Wait name="Wait for a patient" for="15s" _while="not any(spots, wants_help)"/>
        <Assist spot="Gurney" pace="1.5"/>
      </Sequence>
      <Use name="Cook on order" spot="Stove" portions="20" _while="order == 'cook'" _post="order = ''"/>
      <SubTree ID="Needs"/>
      <Assist name="Heal" spot="Gurney" pace="1.5" _skipIf="calendar.night"/>
      <Use name="Cook" spot="Stove" portions="20" _skipIf="calendar.night or stores.food >= 2 * count(agents, alive)"/>
      <Wander radius="12" pace="0.7" pause="3s"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>

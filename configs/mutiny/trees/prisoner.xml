<root BTCPP_format="4">
  <include path="common.xml"/>

  <BehaviorTree ID="Prisoner">
    <ReactiveFallback>
      <SubTree ID="Faint"/>
      <ForceFailure name="Watch for guards" _skipIf="not (afraid or angry)">
        <FindNearest within="{eyesight}" where="archetype == 'Guard' and awake"
                     _onSuccess="afraid = true; startled = true; angry = false"/>
      </ForceFailure>
      <SubTree name="Afraid" ID="Hide" for="10s" _while="afraid"/>
      <SubTree name="Angry" ID="Leave" how="Escape" _while="angry"/>
      <SubTree ID="Needs"/>
      <Sequence name="Idle">
        <Fallback name="Find a cause">
          <Precondition if="not calendar.night and chance(temper.protest)">
            <Affect name="Start a protest" do="Protest"/>
          </Precondition>
          <ReactiveFallback>
            <FindNearest name="Join a protest" within="{eyesight}" where="protesting"/>
            <ForceFailure>
              <Wander radius="12" pace="0.7" pause="3s"/>
            </ForceFailure>
          </ReactiveFallback>
        </Fallback>
        <Sequence name="Protest" _onSuccess="protesting = false; angry = true" _onHalted="protesting = false">
          <Script code="protesting = true"/>
          <Wait name="Shout" for="15s"/>
        </Sequence>
      </Sequence>
    </ReactiveFallback>
  </BehaviorTree>
</root>

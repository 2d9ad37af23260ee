<!-- The ship's people, with a Utility node between their orders and their needs. It fails when nothing is worth a response. -->
<root BTCPP_format="4">
  <include path="../trees/guard.xml"/>
  <include path="../trees/assistant.xml"/>

  <BehaviorTree ID="Inmate">
    <ReactiveFallback>
      <SubTree ID="Faint"/>
      <ForceFailure name="Watch for guards" _skipIf="not ((afraid or angry) and sees('Guard'))">
        <Script code="afraid = true; startled = true; angry = false"/>
      </ForceFailure>
      <SubTree name="Afraid" ID="Hide" for="10s" _while="afraid"/>
      <SubTree name="Angry" ID="Leave" how="Escape" _while="angry"/>
      <Utility behaviour="Prisoner">
        <Sequence name="Protest" _onSuccess="protesting = false; angry = grievance > 40" _onHalted="protesting = false">
          <Affect if="not fainted" do="Protest" _skipIf="sees('Protester')"/>
          <Script code="protesting = true"/>
          <Emit stimulus="Shouting"/>
          <Wait name="Shout" for="15s"/>
        </Sequence>
        <Flee name="Cower" target="{focus_at}" distance="8" pace="1.5"/>
        <Sequence name="Glare">
          <Face toward="{focus_at}"/>
          <Wait for="3s"/>
        </Sequence>
        <SubTree ID="Shelter"/>
        <SubTree ID="Look" _autoremap="true"/>
        <SubTree name="Drink" ID="HelpOneself" _onSuccess="tally.drinks += 1"/>
        <SubTree name="TakeParcel" ID="HelpOneself" _onSuccess="tally.parcels += 1"/>
      </Utility>
      <SubTree ID="Needs"/>
      <Wander radius="12" pace="0.7" pause="3s"/>
    </ReactiveFallback>
  </BehaviorTree>

  <BehaviorTree ID="Watchman">
    <ReactiveFallback>
      <SubTree ID="Faint"/>
      <SubTree name="Afraid" ID="Hide" for="5s" _while="afraid"/>
      <SubTree name="Angry" ID="Hunt" quarry="archetype != 'Guard' and not fainted" _autoremap="true" _while="angry"/>
      <SubTree name="Alarm" ID="Hunt" quarry="archetype == 'Prisoner' and not fainted" _autoremap="true"
               _while="ship.alarm > 0"/>
      <Satisfy name="Rest" need="tiredness" _while="order == 'rest'" _post="order = ''"/>
      <Utility behaviour="Guard">
        <Sequence name="Confront">
          <SubTree ID="Confront" _autoremap="true"/>
          <Emit stimulus="Blow" _skipIf="afraid"/>
        </Sequence>
        <SubTree ID="Look" _autoremap="true"/>
        <Sequence name="Seize">
          <GoTo target="{focus_at}" within="1"/>
          <Affect if="any(cargo, kind == 'Cask' and distance(it, self) &lt; 3)" do="Seize"/>
        </Sequence>
      </Utility>
      <SubTree ID="Needs"/>
      <Patrol name="Rounds" route="Rounds" pause="2s" _while="activity == 'rounds'"/>
      <Satisfy name="Turn in" need="tiredness" _skipIf="activity != 'rest' or tiredness &lt; 20"/>
      <Sequence name="Keep station">
        <FollowSchedule/>
        <Face turn="90"/>
        <Wait for="1s"/>
      </Sequence>
    </ReactiveFallback>
  </BehaviorTree>

  <BehaviorTree ID="Steward">
    <ReactiveFallback>
      <Utility behaviour="Assistant" _while="not (fainted or afraid or angry)">
        <SubTree ID="Shelter"/>
      </Utility>
      <SubTree ID="Assistant" _autoremap="true"/>
    </ReactiveFallback>
  </BehaviorTree>

  <BehaviorTree ID="Look">
    <Sequence>
      <GoTo target="{focus_at}" within="2" pace="1.5"/>
      <Face turn="180"/>
      <Wait for="1s"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Shelter">
    <Sequence _onSuccess="tally.sheltered += 1">
      <GoTo place="Corridor" pace="2"/>
      <Wait for="8s"/>
    </Sequence>
  </BehaviorTree>

  <!-- Takes a portion from the cask or crate in view, if any is left when he gets there. -->
  <BehaviorTree ID="HelpOneself">
    <Sequence>
      <GoTo target="{focus_at}" within="1" pace="1.5"/>
      <Affect if="any(cargo, portions > 0 and distance(it, self) &lt; 3)"
              code="nearest := least(cargo, distance(it, self)); nearest.portions -= 1"/>
    </Sequence>
  </BehaviorTree>
</root>

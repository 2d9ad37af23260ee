<root BTCPP_format="4">
  <include path="common.xml"/>

  <BehaviorTree ID="Guard">
    <ReactiveFallback>
      <SubTree ID="Faint"/>
      <SubTree name="Afraid" ID="Hide" for="5s" _while="afraid"/>
      <SubTree name="Angry" ID="Hunt" quarry="archetype != 'Guard' and not fainted" _autoremap="true" _while="angry"/>
      <SubTree name="Alarm" ID="Hunt" quarry="archetype == 'Prisoner' and not fainted" _autoremap="true"
               _while="ship.alarm > 0"/>
      <Satisfy name="Rest" need="tiredness" _while="order == 'rest'" _post="order = ''"/>
      <SubTree ID="Needs"/>
      <SubTree ID="Confront" _autoremap="true"/>
      <Patrol route="Rounds" pause="2s" _while="calendar.night"/>
      <Wander radius="20" pace="0.7" pause="3s"/>
    </ReactiveFallback>
  </BehaviorTree>

  <!-- Goes up to a protest. If he is still outnumbered after three seconds, he takes fright. -->
  <BehaviorTree ID="Confront">
    <Sequence>
      <FindNearest within="{eyesight}" where="protesting" found="{target}"/>
      <ReactiveSequence>
        <ScriptCondition code="target.protesting"/>
        <Sequence>
          <GoTo target="{target}" within="3"/>
          <IfThenElse>
            <Timeout name="Wait for others" msec="3000">
              <RetryUntilSuccessful num_attempts="-1">
                <Sequence>
                  <CountNear within="{eyesight}" where="protesting" count="{protesters}"/>
                  <CountNear within="{eyesight}" where="archetype == 'Guard' and awake" count="{comrades}"/>
                  <ScriptCondition code="comrades + 1 >= protesters"/>
                </Sequence>
              </RetryUntilSuccessful>
            </Timeout>
            <SubTree ID="Strike" _autoremap="true"/>
            <Script name="Take fright" code="afraid = true"/>
          </IfThenElse>
        </Sequence>
      </ReactiveSequence>
    </Sequence>
  </BehaviorTree>

  <!-- Makes the rounds, and strikes any quarry that he sees, until something else stops him. -->
  <BehaviorTree ID="Hunt">
    <KeepRunningUntilFailure>
      <ForceSuccess>
        <ReactiveFallback>
          <Sequence>
            <FindNearest within="{eyesight}" where="{quarry}" found="{target}"/>
            <SubTree ID="Strike" _autoremap="true"/>
          </Sequence>
          <Patrol route="Rounds" pace="1.5"/>
        </ReactiveFallback>
      </ForceSuccess>
    </KeepRunningUntilFailure>
  </BehaviorTree>

  <BehaviorTree ID="Strike">
    <Sequence>
      <Timeout msec="10000">
        <GoTo name="Close in" target="{target}" within="1" pace="2"/>
      </Timeout>
      <Affect target="{target}" if="target.alive and not target.fainted and distance(self, target) &lt; 3" do="Strike"/>
    </Sequence>
  </BehaviorTree>
</root>

<!-- A guard's responses. Each acts on focus_at, where he believes the thing to be, and never on where it is. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Guard">
    <Utility behaviour="Guard">
      <Patrol route="{beat}" pause="4s"/>
      <Sequence name="Eat">
        <GoTo place="Mess"/>
        <Wait for="30s"/>
      </Sequence>
      <Sequence name="Doze" _onHalted="awake = true" _post="awake = true">
        <Script code="awake = false"/>
        <Wait for="45s"/>
      </Sequence>
      <SubTree ID="SpendTheNight" name="GoHome" where="Home"/>
      <SubTree ID="SpendTheNight" name="GoDrinking" where="Bar"/>
      <SubTree ID="SpendTheNight" name="Moonlight" where="Depot"/>

      <Sequence name="Watch">
        <Face toward="{focus_at}"/>
        <Wait for="4s"/>
      </Sequence>
      <Sequence name="Investigate">
        <GoTo target="{focus_at}" within="3" pace="1.6"/>
        <Repeat num_cycles="3">
          <Sequence>
            <Wait for="1500ms"/>
            <Face turn="120"/>
          </Sequence>
        </Repeat>
      </Sequence>
      <Sequence name="RaiseAlarm">
        <Wait for="2s"/>
        <Emit stimulus="Siren"/>
        <Affect if="time >= site.alarm_until" code="site.alarms += 1; site.alarm_until = time + 30s"/>
      </Sequence>
      <Emit name="Shout" stimulus="BodyFound"/>
      <Sequence name="TakeCover" _onHalted="visibility = 1" _post="visibility = 1">
        <ForceSuccess><Flee target="{focus_at}" distance="6" pace="2"/></ForceSuccess>
        <Script code="visibility = 0.4"/>
        <Face toward="{focus_at}"/>
        <Wait for="8s"/>
      </Sequence>
      <Script name="Flee" code="fled = true; tree = 'Deserter'"/>
      <Sequence name="Fight">
        <Face toward="{focus_at}"/>
        <Wait for="1s"/>
        <ScriptCondition code="can_see(focus)" _onSuccess="hit := chance(curve(distance(position, focus_at), 5, 0.7, 40, 0.2))"/>
        <Emit stimulus="Gunshot"/>
        <Affect target="{focus}" code="focus.health -= hit ? 50 : 0"/>
      </Sequence>
      <Sequence name="AcceptBribe">
        <Face toward="{focus_at}"/>
        <Affect target="{focus}" code="focus.has_pass = true"/>
        <SetDoor door="Gate" to="open"/>
      </Sequence>
      <Sequence name="BeDistracted">
        <Face toward="{focus_at}"/>
        <ForceSuccess><Timeout msec="10000"><GoTo target="{focus_at}" within="5"/></Timeout></ForceSuccess>
        <Wait for="50s"/>
      </Sequence>
    </Utility>
  </BehaviorTree>

  <BehaviorTree ID="Deserter">
    <GoTo place="Town" pace="3"/>
  </BehaviorTree>

  <BehaviorTree ID="SpendTheNight">
    <Sequence>
      <GoTo place="{where}"/>
      <Wait for="1h"/>
    </Sequence>
  </BehaviorTree>
</root>

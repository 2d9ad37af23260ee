<!-- Five plans for one theft. These are the only scripts: the guards answer them as they see fit. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Steal">
    <SequenceWithMemory>
      <GoTo place="Computers"/>
      <Wait for="5s"/>
      <GoTo place="Van"/>
      <Affect code="heist.stolen = 1"/>
    </SequenceWithMemory>
  </BehaviorTree>

  <BehaviorTree ID="SneakIn">
    <Sequence>
      <Script code="visibility = 0.5"/>
      <GoTo place="Hole"/>
      <SubTree ID="Steal"/>
    </Sequence>
  </BehaviorTree>

  <!-- Cut the floodlights, let the fuss die down, and creep in by the hole in the fence. -->
  <BehaviorTree ID="Stealth">
    <Sequence>
      <Script code="lamps := place('Yard')"/>
      <Affect code="areas.Yard.light = 0.2"/>
      <Emit stimulus="LightsOut" at="{lamps}"/>
      <Wait for="30s"/>
      <SubTree ID="SneakIn"/>
    </Sequence>
  </BehaviorTree>

  <!-- Blow a panel out of the west fence to draw the guards there, and come in from the north. -->
  <BehaviorTree ID="Explosives">
    <Sequence>
      <GoTo place="WestFence"/>
      <Script code="blast := position"/>
      <GoTo place="Hole" within="4"/>
      <Emit stimulus="Explosion" at="{blast}"/>
      <SetDoor door="Panel" to="open"/>
      <Wait for="6s"/>
      <SubTree ID="Steal"/>
    </Sequence>
  </BehaviorTree>

  <!-- Drive through the gate in body armour, and shoot at any guard in sight. -->
  <BehaviorTree ID="Gunfight">
    <Sequence>
      <GoTo place="Road" pace="6"/>
      <Emit stimulus="CarCrash"/>
      <SetDoor door="Gate" to="open"/>
      <Script code="armed = true; health = 250; speed = 2.5; field_of_view = 240"/>
      <Wait for="1s"/>
      <WhileDoElse>
        <ScriptCondition code="sees('Guard') > 0"/>
        <KeepRunningUntilFailure><ForceSuccess><SubTree ID="Shoot"/></ForceSuccess></KeepRunningUntilFailure>
        <SubTree ID="Steal"/>
      </WhileDoElse>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Shoot">
    <Sequence>
      <Script code="mark := nearest_seen('Guard'); aim := last_known('Guard')"/>
      <Face toward="{aim}"/>
      <Emit stimulus="GunAimed" target="{mark}"/>
      <Wait for="1s"/>
      <Emit stimulus="Gunshot"/>
      <IfThenElse>
        <ScriptCondition code="chance(0.4)"/>
        <Sequence>
          <Affect target="{mark}" code="mark.health -= 50"/>
          <Emit stimulus="Grunt" at="{aim}"/>
        </Sequence>
        <Sequence>
          <Emit stimulus="NearMiss" at="{aim}" target="{mark}"/>
          <Emit stimulus="Ricochet" at="{aim}"/>
        </Sequence>
      </IfThenElse>
    </Sequence>
  </BehaviorTree>

  <!-- Offer money through the fence by the gate. A guard who takes it hands over a contractor's pass. -->
  <BehaviorTree ID="Bribe">
    <Sequence>
      <GoTo place="Road"/>
      <Script code="offer := heist.offer"/>
      <Fallback>
        <RetryUntilSuccessful num_attempts="2">
          <Sequence>
            <Emit stimulus="Bribe" amount="{offer}"/>
            <Wait for="10s"/>
            <ScriptCondition code="has_pass"/>
          </Sequence>
        </RetryUntilSuccessful>
        <ForceFailure><Affect code="heist.over = true"/></ForceFailure>
      </Fallback>
      <SubTree ID="Steal"/>
    </Sequence>
  </BehaviorTree>

  <!-- The accomplice flirts over the east fence, while the thief creeps in under the floodlights. -->
  <BehaviorTree ID="Flirt">
    <Sequence>
      <GoTo place="EastFence"/>
      <Emit stimulus="Flirt" loudness="1.5"/>
      <Wait for="20s"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Charm">
    <Sequence>
      <Wait for="15s"/>
      <SubTree ID="SneakIn"/>
    </Sequence>
  </BehaviorTree>
</root>

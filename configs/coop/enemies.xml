<!-- Every attack is made under a Claim, so no player has more than three attackers. The others flank or hide meanwhile. -->
<root BTCPP_format="4">
  <!-- Closes in, and circles round to the prey's back until it is its turn. -->
  <BehaviorTree ID="Runner">
    <Sequence>
      <Find query="Prey" found="{prey}"/>
      <Timeout msec="6000">
        <Sequence>
          <GoTo target="{prey}" within="5"/>
          <Claim kind="Attack" target="{prey}">
            <SubTree ID="Maul" _autoremap="true"/>
            <KeepRunningUntilFailure><SubTree ID="Flank" _autoremap="true"/></KeepRunningUntilFailure>
          </Claim>
        </Sequence>
      </Timeout>
    </Sequence>
  </BehaviorTree>

  <!-- Hunts the one player that the director gave it: gets behind them, strikes, and slips out of sight. -->
  <BehaviorTree ID="Stalker">
    <Sequence>
      <Find query="Prey" found="{prey}" _skipIf="prey and not prey.down"/>
      <GoTo target="{prey}" within="7"/>
      <SubTree ID="Flank" _autoremap="true"/>
      <ForceSuccess>
        <Timeout msec="4000">
          <Claim kind="Attack" target="{prey}"><SubTree ID="Maul" _autoremap="true"/></Claim>
        </Timeout>
      </ForceSuccess>
      <SubTree ID="TakeCover" _autoremap="true"/>
    </Sequence>
  </BehaviorTree>

  <!-- Steps out of cover, spits from a distance, and goes back into cover. -->
  <BehaviorTree ID="Spitter">
    <Sequence>
      <Find query="Prey" found="{prey}"/>
      <GoTo target="{prey}" within="10"/>
      <Fallback>
        <Sequence>
          <Find query="FiringPoint" at="{spot}"/>
          <GoTo target="{spot}" within="0.5"/>
        </Sequence>
        <GoTo target="{prey}" within="4"/>
      </Fallback>
      <ForceSuccess>
        <Sequence>
          <ClearShot target="{prey}"/>
          <Claim kind="Attack" target="{prey}"><Spit target="{prey}" windup="700ms"/></Claim>
          <Affect do="Wound"/>
        </Sequence>
      </ForceSuccess>
      <SubTree ID="TakeCover" _autoremap="true"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Maul">
    <Sequence>
      <GoTo target="{prey}" within="1.2"/>
      <Strike target="{prey}" windup="500ms"/>
      <Affect do="Wound"/>
      <Wait for="500ms"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Flank">
    <Sequence>
      <ForceSuccess>
        <Sequence>
          <Find query="Flank" at="{spot}"/>
          <Timeout msec="3000"><GoTo target="{spot}" within="0.8"/></Timeout>
        </Sequence>
      </ForceSuccess>
      <Wait for="500ms"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="TakeCover">
    <Sequence>
      <ForceSuccess>
        <Sequence>
          <Find query="Cover" at="{spot}"/>
          <Timeout msec="3000"><GoTo target="{spot}" within="0.5"/></Timeout>
        </Sequence>
      </ForceSuccess>
      <Wait for="1500ms"/>
    </Sequence>
  </BehaviorTree>
</root>

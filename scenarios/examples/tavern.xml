<root BTCPP_format="4">
  <BehaviorTree ID="Guest">
    <ReactiveFallback>
      <Sequence name="Brawl" _while="angry">
        <Fallback>
          <FindNearest within="10" found="{other}"/>
          <Script name="Calm down alone" code="angry = false"/>
        </Fallback>
        <GoTo target="{other}" within="1"/>
        <Affect target="{other}" do="Punch"/>
        <Wait for="8s"/>
      </Sequence>
      <Sequence name="Go home" _while="purse &lt; 1 or drunk > 90">
        <GoTo place="Street"/>
        <Affect do="Leave"/>
      </Sequence>
      <Satisfy/>
      <Wander area="Hall" pause="10s"/>
    </ReactiveFallback>
  </BehaviorTree>

  <BehaviorTree ID="Server">
    <ReactiveFallback>
      <Sequence name="Keep order">
        <FindNearest within="6" where="angry" found="{other}"/>
        <GoTo target="{other}" within="1"/>
        <Wait name="Struggle" for="20s"/>
        <Affect target="{other}" if="other.angry" do="Eject"/>
      </Sequence>
      <Assist spot="Table"/>
      <Sequence name="Mop">
        <Wander area="Hall" pause="5s"/>
        <Affect code="tavern.mess = max(0, tavern.mess - 1)"/>
      </Sequence>
    </ReactiveFallback>
  </BehaviorTree>
</root>

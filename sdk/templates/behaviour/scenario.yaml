description: Three miners run a tree that uses your leaf.
tick: 1s
duration: 1min
plugins:
  my_plugin: {}
  trees:
    xml: |
      <root BTCPP_format="4">
        <BehaviorTree ID="Miner">
          <Sequence>
            <Dig for="8s"/>
            <Wait for="4s"/>
          </Sequence>
        </BehaviorTree>
      </root>
  tables:
    tables:
      agents:
        columns: {gold: 0}
        rows: [{tree: Miner, count: 3}]
    outcomes:
      gold: sum(agents, gold)

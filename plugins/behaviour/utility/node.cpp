// The tree node `Utility`: it runs the child that is the best response to the best target.
//
// What is under way is held at the best of its score now and its score when it began, and a rival must beat that by a
// margin. So an activity is not dropped because it is working, and each switch raises the bar: two needs cannot take
// turns to cancel each other. Another target for the same response need only beat the present score.
#include <tumult/kinds/behaviour.hpp>
#include <tumult/stagger.hpp>
#include <tumult/unstable/prefetch.hpp>

#include "parts.hpp"

namespace tumult::utility {
namespace {

/// What an agent has chosen. The response is the running child.
struct Commitment {
  Tick next_weighing;
  tumult_symbol kind;
  std::uint64_t key;
  Tick news;
  float first_score;
  BeliefInputs belief_inputs;
  std::uint32_t unused;  ///< Padding would put chance bytes in the state.

  void name_fields(MemoryFields& fields) const {
    fields.add("next_weighing", next_weighing).add("kind", kind).add("key", key).add("news", news);
    fields.add("first_score", first_score).add("belief_inputs", belief_inputs);
  }
};

/// An option, for one case on its group's table.
struct ScoredOption {
  const Option* option = nullptr;
  const ScoreTable* table = nullptr;
  std::uint32_t index = 0;
  std::uint8_t child = no_child;
  float score = 0;

  const tumult_belief& belief() const { return *table->beliefs[index]; }
};

/// One agent's weighing.
struct Comparison {
  Comparison(std::size_t index, Commitment& chosen, std::uint8_t child)
      : in_batch(index), commitment(&chosen), running(child), first_score(chosen.first_score) {}

  std::size_t in_batch;
  Commitment* commitment;
  std::uint8_t running;
  float first_score;  ///< The commitment's, which by the time it is needed has left the cache.
  float to_beat = 0;
  ScoredOption current;
  ScoredOption best;
};

struct Weighing {
  std::vector<Row> rows;
  std::vector<Symbol> responding;
  std::vector<Comparison> comparisons;
};

struct NodeResources {
  UtilityParts& parts;
  Topic choices;
  PerWorker<Weighing> weighing;
};

class UtilityNode {
 public:
  using Memory = Commitment;
  static constexpr std::array ports{
      PortSpec{"behaviour", TUMULT_PORT_CONSTANT, "Whose activities and responses the children are", required, 0}};

  UtilityNode(Setup& setup, const Use& use, NodeResources& resources)
      : resources_(resources), content_(resources.parts.content), columns_(resources.parts.columns) {
    const Port port = use.port("behaviour");
    for (const Behaviour& behaviour : content_.behaviours) {
      if (behaviour.name == symbol(port.text())) behaviour_ = &behaviour;
    }
    if (behaviour_ != nullptr) {
      match_children(setup, use);
    } else {
      setup.unknown(port.place(), "behaviour of `utility`", port.text(), content_.behaviours, &Behaviour::name);
    }
  }

  void choose(Call& call, const AgentBatch& batch) const {
    auto& [rows, responding, comparisons] = resources_.weighing[call];
    rows.clear();
    responding.clear();
    comparisons.clear();
    constexpr std::size_t ahead = 24;
    const Tick now = call.tick();
    const Table agents = content_.agents.table;
    const std::uint32_t block = turn_block(agents.rows(), content_.period);
    for (std::size_t index = 0; index < batch.size(); ++index) {
      prefetch(&batch.memory<Commitment>(batch.rows()[std::min(index + ahead, batch.size() - 1)]));
      const Row row = batch.rows()[index];
      Commitment& commitment = batch.memory<Commitment>(row);
      if (commitment.next_weighing > now && batch.child(index) != no_child) continue;
      commitment.next_weighing = now + 1 + ticks_to_turn(agents.id(row), now + 1, content_.period, block);
      rows.push_back(row);
      const std::uint8_t running = batch.child(index);
      comparisons.emplace_back(index, commitment, running);
      responding.push_back(running != no_child ? Symbol{commitment.kind} : Symbol::none);
    }
    if (rows.empty()) return;

    Scores& scores = resources_.parts.scores[call];
    scores.score(call, content_, *behaviour_, rows, responding);
    for (std::uint32_t agent = 0; agent < rows.size(); ++agent) {
      if (comparisons[agent].running != no_child) find_current(scores, agent, responding[agent], comparisons[agent]);
    }
    for (std::size_t group = 0; group < children_.size(); ++group) {
      find_best(group, scores.table(group), comparisons, now);
    }
    for (std::size_t agent = 0; agent < rows.size(); ++agent) {
      batch.child(comparisons[agent].in_batch) = settle(call, rows[agent], comparisons[agent]);
    }
  }

  void halt(Call&, Row row, Commitment&) const { end_response(row); }

  void child_ended(Call& call, const AgentBatch& batch, std::uint32_t child) const {
    for (std::size_t index = 0; index < batch.size(); ++index) {
      const Row row = batch.rows()[index];
      const Commitment& commitment = batch.memory<Commitment>(row);
      end_response(row);
      const Option* option = option_of(Symbol{commitment.kind}, child);
      if (option == nullptr) continue;
      const bool failed = batch.status(index) == Status::failure;
      const Tick wait = failed ? std::max(option->again, content_.retry) : option->again;
      if (wait > 0)
        columns_.note_done(row, response_key(*option, commitment.kind, commitment.key, commitment.news),
                           call.tick() + wait);
      if (!failed && option->pays) pay(call, *option, row, commitment.belief_inputs);
    }
  }

  static void forget(Call&, std::span<const Row> rows, NodeResources& resources) {
    for (const Row row : rows) resources.parts.columns.response[row] = Symbol::none;
  }

 private:
  /// Another Utility node of the tree may have chosen since this one did.
  void end_response(Row row) const {
    if (columns_.behaviour[row] == behaviour_->name) columns_.response[row] = Symbol::none;
  }

  void match_children(const Setup& setup, const Use& use) {
    const std::vector<std::string> names(use.children().begin(), use.children().end());
    std::vector<bool> wanted(names.size());
    for (const OptionGroup& group : behaviour_->groups) {
      std::vector<std::uint8_t>& children = children_.emplace_back();
      for (const Option& option : group.options) {
        const std::size_t child = std::find(names.begin(), names.end(), option.config.key()) - names.begin();
        const bool found = option.name != ignore && child < names.size();
        children.push_back(found ? static_cast<std::uint8_t>(child) : no_child);
        if (found) wanted[child] = true;
        if (found || option.name == ignore) continue;
        const std::string what = join("child of the Utility node at ", where(use.place()), ":");
        setup.unknown(option.config.key_place(), what.c_str(), option.config.key(), names);
      }
    }
    for (std::size_t child = 0; child < names.size(); ++child) {
      if (wanted[child]) continue;
      setup.warn(use.place(),
                 join("the child ", backquoted(names[child]), " never runs: it is no activity or response of ",
                      backquoted(behaviour_->config.key()), ", or it is `Ignore`, which needs no tree"));
    }
  }

  const Option* option_of(Symbol kind, std::uint32_t child) const {
    const std::size_t group = group_of(kind);
    if (group == children_.size()) return nullptr;
    const std::size_t option = option_at(group, child);
    return option < children_[group].size() ? &behaviour_->groups[group].options[option] : nullptr;
  }
  std::size_t group_of(Symbol kind) const {
    std::size_t group = 0;
    while (group < children_.size() && behaviour_->groups[group].kind != kind) ++group;
    return group;
  }
  std::size_t option_at(std::size_t group, std::uint32_t child) const {
    const std::vector<std::uint8_t>& children = children_[group];
    return std::find(children.begin(), children.end(), child) - children.begin();
  }
  ScoredOption choice(std::size_t group, std::size_t option, const ScoreTable& table, std::uint32_t index) const {
    return {&behaviour_->groups[group].options[option], &table, index, children_[group][option],
            table.scores[table.cell(option, index)]};
  }

  void find_current(const Scores& scores, std::uint32_t agent, Symbol kind, Comparison& comparison) const {
    const std::size_t group = group_of(kind);
    if (group == children_.size()) return;
    const ScoreTable& table = scores.table(group);
    const std::uint32_t index = kind == Symbol::none ? agent : table.find(agent, comparison.commitment->key);
    const std::size_t option = option_at(group, comparison.running);
    if (index == table.size() || option == children_[group].size()) return;
    comparison.current = choice(group, option, table, index);
    comparison.to_beat = std::max(comparison.current.score, comparison.first_score) * (1 + content_.margin);
  }

  void find_best(std::size_t group, const ScoreTable& table, std::span<Comparison> comparisons, Tick now) const {
    const OptionGroup& open = behaviour_->groups[group];
    const float clearly = 1 + content_.margin;
    for (std::size_t option = 0; option < open.options.size(); ++option) {
      const std::uint8_t child = children_[group][option];
      if (child == no_child) continue;
      for (std::uint32_t index = 0; index < table.size(); ++index) {
        const float score = table.scores[table.cell(option, index)];
        if (!((table.allowed[table.cell(option, index)] != 0) & (score > 0))) continue;
        Comparison& comparison = comparisons[table.agents[index]];
        const float to_beat =
            child == comparison.current.child ? comparison.current.score * clearly : comparison.to_beat;
        if (!(score > std::max(to_beat, comparison.best.score)) || better_ignored(open, table, option, index)) continue;
        if (columns_.too_soon(table.rows[index], open.options[option], *table.beliefs[index], now)) continue;
        comparison.best = choice(group, option, table, index);
      }
    }
  }

  /// Gives the answer to the tree.
  std::uint8_t settle(const Call& call, Row row, const Comparison& comparison) const {
    const bool switches = comparison.best.option != nullptr;
    const ScoredOption& chosen = switches ? comparison.best : comparison.current;
    if (chosen.option == nullptr) {
      columns_.behaviour[row] = behaviour_->name;
      columns_.response[row] = Symbol::none;
      return no_child;
    }
    Commitment& commitment = *comparison.commitment;
    const tumult_belief& belief = chosen.belief();
    if (switches || belief.kind != 0) commitment.belief_inputs = chosen.table->inputs_of(chosen.index);
    if (belief.kind != 0) columns_.focus_on(row, belief);
    columns_.to_beat[row] = switches ? chosen.score * (1 + content_.margin) : comparison.to_beat;
    if (switches || columns_.response[row] == Symbol::none) {
      columns_.behaviour[row] = behaviour_->name;
      columns_.response[row] = chosen.option->name;
    }
    if (!switches) return chosen.child;

    commitment.kind = belief.kind;
    commitment.key = belief.key;
    commitment.news = belief.news;
    commitment.first_score = chosen.score;
    resources_.choices.emit(call, [&](Json& record) { describe(call, row, chosen, record); });
    return chosen.child == comparison.running ? restart_child : chosen.child;
  }

  void describe(const Call& call, Row row, const ScoredOption& chosen, Json& record) const {
    const std::string_view response = call.text(chosen.option->name);
    const std::string_view kind = call.text(Symbol{chosen.belief().kind});
    record.field("agent", content_.agents.table.id(row))
        .field("response", response)
        .field("kind", kind)
        .field("score", chosen.score);
    const Row other = content_.agents.table.row(Id{chosen.belief().who});
    if (other != no_row) record.key("others").list(std::array{content_.agents.table.id(other)});
    const std::string about =
        other != no_row ? join(kind, " (", content_.agents.called(call, other), ")") : std::string(kind);
    record.field("text", join(content_.agents.called(call, row), " chooses ", response,
                              kind.empty() ? "" : " in response to ", about));
  }

  void pay(const Call& call, const Option& option, Row row, const BeliefInputs& belief_inputs) const {
    each_gain(call, option, row, belief_inputs, [&](const Gain& gain, float points) {
      const ValuedNeed& need = content_.needs[gain.need];
      need.level[row] = std::clamp(need.level[row] - points, 0.0F, need.limit);
    });
  }

  NodeResources& resources_;
  const UtilityContent& content_;
  const ChoiceColumns& columns_;
  const Behaviour* behaviour_ = nullptr;
  std::vector<std::vector<std::uint8_t>> children_;  ///< For each group and option.
};

}  // namespace

void provide_node(const Setup& setup, UtilityParts& parts) {
  std::vector<Field> fields{{"agent", "integer", "Who"},
                            {"response", "text", "What it takes up"},
                            {"kind", "text", "The sight or stimulus; empty for an activity"},
                            {"score", "number", "What it is worth to the agent"}};
  fields.push_back({"others", "list of integer", "Whom it responds to, if it saw them", optional});
  fields.push_back({"text", "text", "The same as a sentence"});
  if (!parts.content.narrates) {
    setup.view([](Json& view) {
      view.field("kind", "detail").field("name", "utility.choice").field("topic", "utility.choice");
    });
  }
  const Topic choices = setup.topic("utility.choice", "An agent takes up a response or an activity", fields);
  auto& resources = setup.keep<NodeResources>(NodeResources{parts, choices, PerWorker<Weighing>(setup)});
  provide_behaviour<UtilityNode>(setup, "Utility", "Runs the child that scores best in a behaviour", resources);
}

}  // namespace tumult::utility

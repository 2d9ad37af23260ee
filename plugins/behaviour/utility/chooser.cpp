// The tree node `Utility`: it runs the child that is the best response to the best target.
//
// What is under way is held at the best of its score now and its score when it began, and a rival must beat that by a
// margin. So an activity is not dropped because it is working, and each switch raises the bar: two needs cannot take
// turns to cancel each other. Another target for the same response need only beat the present score.
#include <tumult/kinds/behaviour.hpp>
#include <tumult/stagger.hpp>

#include "model.hpp"

namespace utility {
namespace {

/// What an agent has chosen. The response is the running child.
struct Plan {
  Tick next_weighing;
  tumult_symbol kind;
  std::uint64_t key;
  Tick news;
  float first_score;
  Circumstances circumstances;
  std::uint32_t unused;  ///< Padding would put chance bytes in the state.
};

/// An option, for one case on its occasion's sheet.
struct Choice {
  const Option* option = nullptr;
  const Sheet* sheet = nullptr;
  std::uint32_t index = 0;
  std::uint8_t child = no_child;
  float score = 0;

  const tumult_belief& belief() const { return *sheet->beliefs[index]; }
};

/// One agent's weighing.
struct Verdict {
  std::size_t in_batch;
  Plan* plan;
  std::uint8_t running;
  float to_beat = 0;
  Choice current{};
  Choice best{};
};

struct Weighing {
  std::vector<Row> rows;
  std::vector<Verdict> verdicts;
};

struct Shared {
  Model& model;
  Topic choices;
  PerWorker<Weighing> weighing;
};

class Chooser {
 public:
  using Memory = Plan;
  static constexpr std::array ports{
      PortSpec{"behaviour", TUMULT_PORT_CONSTANT, "Whose activities and responses the children are", required, 0}};

  Chooser(Setup& setup, const Use& use, Shared& shared)
      : shared_(shared), content_(shared.model.content), conduct_(shared.model.conduct) {
    const Port port = use.port("behaviour");
    std::vector<std::string> known;
    for (Behaviour& behaviour : content_.behaviours) {
      if (behaviour.name == symbol(port.text())) behaviour_ = &behaviour;
      known.emplace_back(behaviour.config.key());
    }
    content_.agents.expect(setup, use.table(), use.place());
    if (behaviour_ == nullptr) {
      setup.unknown(port.place(), "behaviour of `utility`", port.text(), known);
      return;
    }
    content_.compile(*behaviour_);
    content_.each_program(*behaviour_, [&](const Program& program) { use.runs(program); });
    match_children(setup, use);
  }

  void choose(Call& call, const AgentBatch& batch) const {
    auto& [rows, verdicts] = shared_.weighing[call];
    rows.clear();
    verdicts.clear();
    const Tick now = call.tick();
    for (std::size_t index = 0; index < batch.size(); ++index) {
      const Row row = batch.rows()[index];
      Plan& plan = batch.memory<Plan>(row);
      if (plan.next_weighing > now) continue;
      plan.next_weighing = now + 1 + ticks_to_turn(content_.agents.table.id(row), now + 1, content_.period);
      rows.push_back(row);
      verdicts.push_back({index, &plan, batch.child(index)});
    }
    if (rows.empty()) return;

    Scores& scores = shared_.model.scores[call];
    scores.score(call, content_, *behaviour_, rows);
    for (std::size_t occasion = 0; occasion < children_.size(); ++occasion) {
      find_current(occasion, scores.sheet(occasion), verdicts);
    }
    for (std::size_t occasion = 0; occasion < children_.size(); ++occasion) {
      find_best(occasion, scores.sheet(occasion), verdicts, now);
    }
    for (std::size_t agent = 0; agent < rows.size(); ++agent) {
      batch.child(verdicts[agent].in_batch) = settle(call, rows[agent], verdicts[agent]);
    }
  }

  void halt(Call&, Row row, Plan&) const { conduct_.response[row] = Symbol::none; }

  void child_ended(Call& call, const AgentBatch& batch, std::uint32_t child) const {
    for (std::size_t index = 0; index < batch.size(); ++index) {
      const Row row = batch.rows()[index];
      const Plan& plan = batch.memory<Plan>(row);
      conduct_.response[row] = Symbol::none;
      const Option* option = option_of(Symbol{plan.kind}, child);
      if (option == nullptr) continue;
      const bool failed = batch.status(index) == Status::failure;
      const Tick wait = failed ? std::max(option->again, content_.retry) : option->again;
      if (wait > 0) conduct_.note_done(row, deed(*option, plan.kind, plan.key, plan.news), call.tick() + wait);
      if (!failed && option->pays) pay(call, *option, row, plan.circumstances);
    }
  }

  static void forget(Call&, std::span<const Row> rows, Shared& shared) {
    for (const Row row : rows) shared.model.conduct.response[row] = Symbol::none;
  }

 private:
  void match_children(const Setup& setup, const Use& use) {
    const std::vector<std::string> names(use.children().begin(), use.children().end());
    std::vector<bool> wanted(names.size());
    for (const Occasion& occasion : behaviour_->occasions) {
      std::vector<std::uint8_t>& children = children_.emplace_back();
      for (const Option& option : occasion.options) {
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
      setup.warn(use.place(), join("the child ", names[child], " never runs: it is no activity or response of ",
                                   behaviour_->config.key(), ", or it is Ignore, which needs no tree"));
    }
  }

  const Option* option_of(Symbol kind, std::uint32_t child) const {
    for (std::size_t occasion = 0; occasion < children_.size(); ++occasion) {
      if (behaviour_->occasions[occasion].kind != kind) continue;
      const std::size_t option = option_at(occasion, child);
      if (option < children_[occasion].size()) return &behaviour_->occasions[occasion].options[option];
    }
    return nullptr;
  }
  std::size_t option_at(std::size_t occasion, std::uint32_t child) const {
    const std::vector<std::uint8_t>& children = children_[occasion];
    return std::find(children.begin(), children.end(), child) - children.begin();
  }
  Choice choice(std::size_t occasion, std::size_t option, const Sheet& sheet, std::uint32_t index) const {
    return {&behaviour_->occasions[occasion].options[option], &sheet, index, children_[occasion][option],
            sheet.scores[sheet.cell(option, index)]};
  }

  void find_current(std::size_t occasion, const Sheet& sheet, std::span<Verdict> verdicts) const {
    const Symbol kind = behaviour_->occasions[occasion].kind;
    for (std::uint32_t agent = 0; agent < verdicts.size(); ++agent) {
      Verdict& verdict = verdicts[agent];
      if (Symbol{verdict.plan->kind} != kind || verdict.running == no_child) continue;
      const std::uint32_t index = kind == Symbol::none ? agent : sheet.find(agent, verdict.plan->key);
      if (index == sheet.size()) continue;
      const std::size_t option = option_at(occasion, verdict.running);
      if (option == children_[occasion].size()) continue;
      verdict.current = choice(occasion, option, sheet, index);
      verdict.to_beat = std::max(verdict.current.score, verdict.plan->first_score) * (1 + content_.margin);
    }
  }

  void find_best(std::size_t occasion, const Sheet& sheet, std::span<Verdict> verdicts, Tick now) const {
    const Occasion& open = behaviour_->occasions[occasion];
    const float clearly = 1 + content_.margin;
    for (std::size_t option = 0; option < open.options.size(); ++option) {
      const std::uint8_t child = children_[occasion][option];
      if (child == no_child) continue;
      for (std::uint32_t index = 0; index < sheet.size(); ++index) {
        const float score = sheet.scores[sheet.cell(option, index)];
        if (!((sheet.allowed[sheet.cell(option, index)] != 0) & (score > 0))) continue;
        Verdict& verdict = verdicts[sheet.agents[index]];
        const float to_beat = child == verdict.current.child ? verdict.current.score * clearly : verdict.to_beat;
        if (!(score > std::max(to_beat, verdict.best.score)) || better_ignored(open, sheet, option, index)) continue;
        if (conduct_.too_soon(sheet.rows[index], open.options[option], *sheet.beliefs[index], now)) continue;
        verdict.best = choice(occasion, option, sheet, index);
      }
    }
  }

  /// Gives the answer to the tree.
  std::uint8_t settle(const Call& call, Row row, const Verdict& verdict) const {
    const bool switches = verdict.best.option != nullptr;
    const Choice& chosen = switches ? verdict.best : verdict.current;
    if (chosen.option == nullptr) {
      conduct_.behaviour[row] = behaviour_->name;
      conduct_.response[row] = Symbol::none;
      return no_child;
    }
    Plan& plan = *verdict.plan;
    const tumult_belief& belief = chosen.belief();
    plan.circumstances = chosen.sheet->circumstances_of(chosen.index);
    if (belief.kind != 0) conduct_.focus_on(row, belief);
    conduct_.to_beat[row] = switches ? chosen.score * (1 + content_.margin) : verdict.to_beat;
    if (!switches) return chosen.child;

    plan.kind = belief.kind;
    plan.key = belief.key;
    plan.news = belief.news;
    plan.first_score = chosen.score;
    conduct_.behaviour[row] = behaviour_->name;
    conduct_.response[row] = chosen.option->name;
    shared_.choices.emit(call, [&](Json& record) { describe(call, row, chosen, record); });
    return chosen.child == verdict.running ? restart_child : chosen.child;
  }

  void describe(const Call& call, Row row, const Choice& chosen, Json& record) const {
    const std::string_view response = call.text(chosen.option->name);
    const std::string_view kind = call.text(Symbol{chosen.belief().kind});
    record.field("agent", content_.agents.table.id(row))
        .field("response", response)
        .field("kind", kind)
        .field("score", chosen.score);
    if (!content_.narrates) return;
    record.field("text", join(content_.agents.called(call, row), kind.empty() ? "" : ", on ", kind, ": ", response));
  }

  void pay(const Call& call, const Option& option, Row row, const Circumstances& circumstances) const {
    each_gain(call, option, row, circumstances, [&](const Gain& gain, float points) {
      const Property& property = content_.properties[gain.property];
      property.level[row] = std::clamp(property.level[row] - points, 0.0F, property.limit);
    });
  }

  Shared& shared_;
  Content& content_;
  const Conduct& conduct_;
  Behaviour* behaviour_ = nullptr;
  std::vector<std::vector<std::uint8_t>> children_;  ///< For each occasion and option.
};

}  // namespace

void provide_chooser(const Setup& setup, Model& model) {
  std::vector<Field> fields{{"agent", "integer", "Who"},
                            {"response", "text", "What it takes up"},
                            {"kind", "text", "The sight or stimulus; empty for an activity"},
                            {"score", "number", "What it is worth to the agent"}};
  if (model.content.narrates) fields.push_back({"text", "text", "The same as a sentence, with `narrate`"});
  const Topic choices = setup.topic("utility.choice", "An agent takes up a response or an activity", fields);
  auto& shared = setup.keep<Shared>(Shared{model, choices, PerWorker<Weighing>(setup)});
  provide_behaviour<Chooser>(setup, "Utility", "Runs the child that scores best in a behaviour", shared);
}

}  // namespace utility

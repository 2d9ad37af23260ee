// Script leaves, and the pre- and post-conditions that any node may carry.
#include "discovery.hpp"

namespace tumult::trees {

namespace {

/// With no code, it is AlwaysSuccess or AlwaysFailure.
class Script : public TreeNode {
 public:
  Script(NodeBuilder& builder, bool fails) : code_(builder.action("code")), fails_(fails) {}

 private:
  void on_tick(const TickContext& run, Rows rows, const Exits& exits) const override {
    if (!code_) return exits.mirrored(fails_).success.append(rows);
    run_script(run, code_, rows);
    std::size_t next = 0;
    for (const tumult_fault& fault : code_.faults(run.call)) {
      exits.success.append(rows.subspan(next, fault.index - next));
      exits.failure.push(rows[fault.index]);
      next = fault.index + 1;
    }
    exits.success.append(rows.subspan(next));
  }

  Program code_;
  bool fails_;
};

/// A SetBlackboard whose key is the text in a variable.
class SetNamedVariable : public TreeNode {
 public:
  explicit SetNamedVariable(NodeBuilder& builder) {
    const Element& element = *builder.expanded().element;
    Blackboard& scope = *builder.expanded().scope;
    const Attribute& key = *element.find("output_key");
    place_ = key.place;
    key_ = Read<Symbol>(scope.find(*linked_name(key)).column);
    const Setup& setup = builder.context().setup;
    if ((builder.context().store.compile_flags & TUMULT_COMPILE_PRIVATE) == 0) setup.reads_own(key_);
    const Vocabulary names = builder.vocabulary("code", place_);
    Vocabulary on_trial = names;
    on_trial.flags |= TUMULT_COMPILE_PRIVATE | TUMULT_COMPILE_QUIET;
    for (const std::string& name : scope.names()) {
      const tumult_column* target = scope.find(name).column;
      if (target == nullptr || target->names != nullptr) continue;
      const std::string code = setting_script(element, scope, name, target);
      if (!Expressions(setup).script(Source(code, place_), on_trial)) continue;
      scripts_[symbol(name)] = Expressions(setup).script(Source(code, place_), names);
    }
  }

 private:
  void on_tick(const TickContext& run, Rows rows, const Exits& exits) const override {
    for (const Row row : rows) {
      if (const auto script = scripts_.find(key_[row]); script != scripts_.end()) {
        run_script(run, script->second, {&row, 1});
        (script->second.faults(run.call).empty() ? exits.success : exits.failure).push(row);
      } else {
        run.fault(place_, row,
                  join("no variable called ", backquoted(run.call.text(key_[row])), " can take this value"));
        exits.failure.push(row);
      }
    }
  }

  Place place_{};
  Read<Symbol> key_;
  std::map<Symbol, Program> scripts_;
};

std::unique_ptr<TreeNode> make_set_blackboard(NodeBuilder& builder) {
  if (builder.expanded().element->find("code") != nullptr) return std::make_unique<Script>(builder, false);
  return std::make_unique<SetNamedVariable>(builder);
}

class ScriptCondition : public TreeNode {
 public:
  explicit ScriptCondition(NodeBuilder& builder) : code_(builder.condition("code")) {}

 private:
  void on_tick(const TickContext& run, Rows rows, const Exits& exits) const override {
    test(run, code_, rows, exits.success, exits.failure);
  }

  Program code_;
};

class Guard : public TreeNode {
 public:
  Guard(NodeBuilder& builder, std::unique_ptr<TreeNode> node, std::vector<Program> conversions)
      : conversions_(std::move(conversions)),
        failure_if_(builder.condition("_failureIf")),
        success_if_(builder.condition("_successIf")),
        skip_if_(builder.condition("_skipIf")),
        while_(builder.condition("_while")),
        on_success_(builder.action("_onSuccess")),
        on_failure_(builder.action("_onFailure")),
        post_(builder.action("_post")),
        on_halted_(builder.action("_onHalted")) {
    running_ = node->running();
    may_skip_ = node->may_skip() || skip_if_ || while_;
    children_.push_back(std::move(node));
  }

  void reset(const TickContext& run, Rows rows) const override {
    run.set(ended_, rows, 0);
    TreeNode::reset(run, rows);
  }
  void ticked_without_reset(NodeBuilder& parent) override { ended_ = parent.bits(); }

 private:
  void on_tick(const TickContext& run, Rows rows, const Exits& exits) const override {
    const Arrivals answers(exits);
    if (failure_if_ || success_if_ || skip_if_ || while_) rows = admit(run, rows, exits);
    for (const Program& conversion : conversions_) run_script(run, conversion, rows);
    child().tick(run, rows, exits);
    run_script(run, on_success_, answers.success());
    run_script(run, on_failure_, answers.failure());
    for (const Rows ended : answers.ended()) {
      run_script(run, post_, ended);
      run.set(ended_, ended, 1);
    }
    run.set(ended_, answers.running(), 0);
  }

  /// Gives the agents that the pre-conditions let through, and answers for the rest.
  Rows admit(const TickContext& run, Rows rows, const Exits& exits) const {
    RowList admitted = run.list(rows);
    RowList resumed = run.list(rows);
    RowList entering = run.list(rows);
    RowList rest = run.list(rows);
    if (ended_) {
      run.split(ended_, rows, admitted, rest);
      rows = rest;
    }
    run.split(running_, rows, while_ ? resumed : admitted, entering);

    const auto turn_away = [&](const Program& condition, RowList& exit) {
      if (!condition) return;
      rest.size = 0;
      test(run, condition, entering, exit, rest);
      std::swap(entering, rest);
    };
    turn_away(failure_if_, exits.failure);
    turn_away(success_if_, exits.success);
    turn_away(skip_if_, exits.skipped);
    if (!while_) {
      admitted.append(entering);
      return admitted;
    }
    test(run, while_, entering, admitted, exits.skipped);
    const Arrivals interrupted(exits);
    test(run, while_, resumed, admitted, exits.skipped);
    TreeNode::reset(run, interrupted.skipped());
    return admitted;
  }

  void on_halt(const TickContext& run, Rows rows) const override {
    reset_children(run, rows);
    run_script(run, on_halted_, rows);
  }

  std::vector<Program> conversions_;
  Program failure_if_;
  Program success_if_;
  Program skip_if_;
  Program while_;
  Program on_success_;
  Program on_failure_;
  Program post_;
  Program on_halted_;
  Bits ended_;  ///< As in BehaviorTree.CPP, a node that has ended tests no pre-condition until it is reset.
};

}  // namespace

std::unique_ptr<TreeNode> guarded(NodeBuilder& builder, std::unique_ptr<TreeNode> node) {
  const auto has_any = [&](const auto& names) {
    return std::any_of(names.begin(), names.end(),
                       [&](const char* name) { return builder.expanded().element->find(name); });
  };
  std::vector<Program> conversions = builder.take_conversions();
  if (conversions.empty() && !has_any(condition_attributes) && !has_any(script_attributes)) return node;
  return std::make_unique<Guard>(builder, std::move(node), std::move(conversions));
}

void add_scripts(NodeRegistry& registry) {
  const PortSpec code{"code", script_port, "the script", required};
  registry.add({"AlwaysSuccess", Category::action, maker<Script>(false)});
  registry.add({"AlwaysFailure", Category::action, maker<Script>(true)});
  registry.add({"Script", Category::action, maker<Script>(false), {code}});
  registry.add({"ScriptCondition", Category::condition, maker<ScriptCondition>(), {code}});
  registry.add({"SetBlackboard",
                Category::action,
                make_set_blackboard,
                {{"value", unbound_port, "the value", optional},
                 {"output_key", unbound_port, "the variable to set", required}}});
}

}  // namespace tumult::trees

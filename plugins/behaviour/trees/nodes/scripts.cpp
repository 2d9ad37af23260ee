// Script leaves, and the pre- and post-conditions that any node may carry.
#include "catalogue.hpp"

namespace trees {

namespace {

/// With no code, it is AlwaysSuccess or AlwaysFailure.
class Script : public Node {
 public:
  Script(Site& site, bool fails) : code_(site.script("code")), fails_(fails) {}

 private:
  void on_tick(const Run& run, Rows rows, const Exits& exits) const override {
    run_script(run, code_, rows);
    exits.mirrored(fails_).success.append(rows);
  }

  tumult::Program code_;
  bool fails_;
};

class ScriptCondition : public Node {
 public:
  explicit ScriptCondition(Site& site) : code_(site.condition("code")) {}

 private:
  void on_tick(const Run& run, Rows rows, const Exits& exits) const override {
    test(run, code_, rows, exits.success, exits.failure);
  }

  tumult::Program code_;
};

class Guard : public Node {
 public:
  Guard(Site& site, std::unique_ptr<Node> node)
      : failure_if_(site.condition("_failureIf")),
        success_if_(site.condition("_successIf")),
        skip_if_(site.condition("_skipIf")),
        while_(site.condition("_while")),
        on_success_(site.script("_onSuccess")),
        on_failure_(site.script("_onFailure")),
        post_(site.script("_post")),
        on_halted_(site.script("_onHalted")) {
    running_ = node->running();
    may_skip_ = node->may_skip() || skip_if_ || while_;
    children_.push_back(std::move(node));
  }

  void reset(const Run& run, Rows rows) const override {
    run.set(ended_, rows, 0);
    Node::reset(run, rows);
  }
  void ticked_without_reset(Site& parent) override { ended_ = parent.bits(); }

 private:
  void on_tick(const Run& run, Rows rows, const Exits& exits) const override {
    const Arrivals answers(exits);
    child().tick(run, failure_if_ || success_if_ || skip_if_ || while_ ? admit(run, rows, exits) : rows, exits);
    run_script(run, on_success_, answers.success());
    run_script(run, on_failure_, answers.failure());
    for (const Rows ended : answers.ended()) {
      run_script(run, post_, ended);
      run.set(ended_, ended, 1);
    }
    run.set(ended_, answers.running(), 0);
  }

  /// Gives the agents that the pre-conditions let through, and answers for the rest.
  Rows admit(const Run& run, Rows rows, const Exits& exits) const {
    RowList admitted = run.list(rows);
    RowList resumed = run.list(rows);
    RowList entering = run.list(rows);
    RowList rest = run.list(rows);
    if (ended_) {
      run.split(ended_, rows, admitted, rest);
      rows = rest;
    }
    run.split(running_, rows, while_ ? resumed : admitted, entering);

    const auto turn_away = [&](const tumult::Program& condition, RowList& exit) {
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
    Node::reset(run, interrupted.skipped());
    return admitted;
  }

  void on_halt(const Run& run, Rows rows) const override {
    reset_children(run, rows);
    run_script(run, on_halted_, rows);
  }

  tumult::Program failure_if_;
  tumult::Program success_if_;
  tumult::Program skip_if_;
  tumult::Program while_;
  tumult::Program on_success_;
  tumult::Program on_failure_;
  tumult::Program post_;
  tumult::Program on_halted_;
  Bits ended_;  ///< As in BehaviorTree.CPP, a node that has ended tests no pre-condition until it is reset.
};

}  // namespace

std::unique_ptr<Node> guarded(Site& site, std::unique_ptr<Node> node) {
  const auto has_any = [&](const auto& names) {
    return std::any_of(names.begin(), names.end(), [&](const char* name) { return site.placed().element->find(name); });
  };
  if (!has_any(condition_attributes) && !has_any(script_attributes)) return node;
  return std::make_unique<Guard>(site, std::move(node));
}

void add_scripts(Catalogue& catalogue) {
  const tumult::PortSpec code{"code", script_port, "the script", tumult::required};
  catalogue.add({"AlwaysSuccess", Category::action, maker<Script>(false)});
  catalogue.add({"AlwaysFailure", Category::action, maker<Script>(true)});
  catalogue.add({"Script", Category::action, maker<Script>(false), {code}});
  catalogue.add({"ScriptCondition", Category::condition, maker<ScriptCondition>(), {code}});
  // It is rewritten as a Script before it is built.
  catalogue.add({.id = "SetBlackboard", .ports = {{"value"}, {"output_key"}}});
}

}  // namespace trees

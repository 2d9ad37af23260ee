// Compiles each Affect, and runs it for one agent at a time, so that two cannot both take the last of something.
#include "affects.hpp"

#include <tumult/unstable/effects.hpp>

namespace tumult::trees {

class Affects::Leaf : public RequestLeaf {
 public:
  Leaf(NodeBuilder& builder, Affects* owner)
      : RequestLeaf(builder),
        owner_(*owner),
        target_(builder.port("target")),
        if_(builder.script("if", owner->setup_)),
        code_(builder.action("code", owner->setup_)) {
    owner_.leaves_[token] = this;
    if (if_ && if_.type() == TUMULT_ANY_TYPE) builder.error("needs a condition for `if`");
    const Port name = builder.port("do");
    if (!name) {
      if (!builder.port("code")) builder.error("needs `code` or `do`");
      return;
    }
    const Setup& setup = owner_.setup_;
    if (setup.providers<tumult_effects>(TUMULT_EFFECTS).empty()) {
      builder.error("needs the plugin `tables` for `do`: add `tables: {}` to the scenario's plugins");
    } else if (const Value effects = owner_.effects_[name.text()]) {
      effects_ = {setup, effects, builder.vocabulary("do", name.place())};
    } else {
      builder.context().errors.unknown(name.place(), "entry of `effects`", name.text(), owner_.effects_, &Value::key);
    }
  }

  bool apply(const Call& call, Row row) const {
    const Batch agent = Batch::of(row);
    if (target_ && !exists(target_.id(row))) return false;
    if (if_ && !if_.holds(call, agent)) return false;
    if (code_) code_.run(call, agent);
    if (code_ && !code_.faults(call).empty()) return false;
    return effects_.run(call, agent);
  }

 private:
  bool exists(Id id) const {
    const Table table(target_.column()->target);
    return table ? table.row(id) != no_row : id != Id::none;
  }

  void ask(const TickContext& run, Row row) const override { owner_.requests_.send(run, row, token); }

  Affects& owner_;
  Port target_;
  Program if_;
  Program code_;
  Effects effects_;
};

Affects::Affects(const Setup& setup, NodeRegistry& registry, Requests& requests)
    : setup_(setup),
      effects_(setup.setting({"effects", "map of any", "Named lists of effects, for <Affect do=\"NAME\"/>", "{}"})),
      requests_(requests) {
  registry.add({"Affect",
                Category::action,
                maker<Leaf>(this),
                {{"target", TUMULT_PORT_ID, "It fails if this row is gone", optional},
                 {"if", script_port, "It fails unless this holds when the agent's turn comes", optional},
                 {"code", script_port, "A script, such as victim.health -= 20", optional},
                 {"do", TUMULT_PORT_CONSTANT, "The name of a list under the setting `effects`", optional}},
                "Changes a target or the world, one agent at a time, and ends in the next tick",
                Origin::added});
}

void Affects::apply(Call& call, const TreeRunner& runner) {
  if (leaves_.empty()) return;
  for (const Requests::Request& request : requests_.sorted()) {
    const auto leaf = leaves_.find(request.token);
    const Row row = leaf != leaves_.end() ? leaf->second->waiting(runner, request.agent) : no_row;
    if (row == no_row) continue;
    // An earlier turn may have killed it.
    leaf->second->answer(runner, row, runner.agents().alive[row] && leaf->second->apply(call, row));
    call.remove_now();
  }
}

}  // namespace tumult::trees

// Compiles each Affect, and runs it for one agent at a time, so that two cannot both take the last of something.
#include "affects.hpp"

#include <tumult/unstable/effects.hpp>

#include "request.hpp"

namespace trees {

class Affects::Leaf : public Request {
 public:
  Leaf(Site& site, Affects* owner)
      : Request(site),
        owner_(*owner),
        target_(site.port("target")),
        if_(compile(site, "if")),
        code_(compile(site, "code")) {
    if (if_ && if_.type() == TUMULT_ANY_TYPE) site.error("needs a condition for `if`");
    const tumult::Port name = site.port("do");
    if (!name) {
      if (!site.port("code")) site.error("needs `code` or `do`");
      return;
    }
    Workshop& workshop = site.workshop();
    if (workshop.setup.providers<tumult_effects>(TUMULT_EFFECTS).empty()) {
      site.error("needs the plugin `tables` for `do`: add `tables: {}` to the scenario's plugins");
      return;
    }
    if (const tumult::Value effects = owner_.effects_[name.text()]) {
      effects_ = {workshop.setup, effects, site.placed().scope->vocabulary(workshop.faults, name.place())};
      return;
    }
    std::vector<std::string> known;
    for (const tumult::Value each : owner_.effects_) known.emplace_back(each.key());
    workshop.faults.unknown(name.place(), "entry of `effects`", name.text(), known);
  }

  bool apply(const tumult::Call& call, Row row) const {
    const tumult::Batch agent = tumult::Batch::of(row);
    if (target_ && !exists(target_.id(row))) return false;
    if (if_ && !if_.holds(call, agent)) return false;
    if (code_) code_.run(call, agent);
    effects_.run(call, agent);
    return true;
  }

 private:
  static tumult::Program compile(Site& site, const char* name) {
    const Attribute* source = site.placed().element->find(name);
    return source != nullptr ? site.compile(source->text, source->place) : tumult::Program();
  }

  bool exists(tumult::Id id) const {
    const tumult::Table table(target_.column()->target);
    return table ? table.row(id) != tumult::no_row : id != tumult::Id::none;
  }

  void ask(const Run& run, Row row) const override { owner_.turns_.post(run.call, {run.table.id(row), this}); }

  Affects& owner_;
  tumult::Port target_;
  tumult::Program if_;
  tumult::Program code_;
  tumult::Effects effects_;
};

Affects::Affects(const tumult::Setup& setup, Catalogue& catalogue)
    : effects_(setup.setting({"effects", "map of any", "Named lists of effects, for <Affect do=\"NAME\"/>", "{}"})),
      turns_(setup),
      removals_(setup) {
  catalogue.add({"Affect",
                 Category::action,
                 maker<Leaf>(this),
                 {{"target", TUMULT_PORT_ID, "It fails if this row is gone", tumult::optional},
                  {"if", script_port, "It fails unless this holds when the agent's turn comes", tumult::optional},
                  {"code", script_port, "A script, such as victim.health -= 20", tumult::optional},
                  {"do", TUMULT_PORT_CONSTANT, "The name of a list under the setting `effects`", tumult::optional}},
                 "Changes a target or the world, one agent at a time, and ends in the next tick",
                 Origin::added});
}

void Affects::apply(tumult::Call& call, const Agents& agents) {
  for (const Turn& turn : turns_.collect()) {
    const Row row = agents.table().row(turn.agent);
    if (row == tumult::no_row || !turn.leaf->awaits_answer(agents, row)) continue;
    const bool done = turn.leaf->apply(call, row);
    turn.leaf->answer(agents, row, done);
    removals_.now(call);
  }
}

}  // namespace trees

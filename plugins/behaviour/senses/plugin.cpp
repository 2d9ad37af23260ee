// The plugin `senses`, and the order of its work in a tick.
#include "hearing.hpp"
#include "sight.hpp"

namespace senses {
namespace {

class Plugin {
 public:
  explicit Plugin(Setup& setup)
      : post_(setup.part()), model_(setup), sight_(setup, model_), hearing_(setup, post_, model_) {
    provide_recall(setup, model_);
    provide_actions(setup, model_);
    provide_panel(setup, model_);
    model_.agents.show(setup);
    setup.on_connect([this](Setup& own) { model_.geometry.connect(own); });
    setup.on_connect([this](Setup& own) { add_systems(own); }, TUMULT_STAGE_COMPILE);
  }

  void restore(Call& call) const {
    hearing_.restore(call);
    const Minds minds(call, model_.memory);
    for (Row row = 0; row < model_.agents.table.rows(); ++row) {
      minds.used[row] = std::min<std::size_t>(minds.used[row], minds.width);
      minds.drop_if(row, [&](std::size_t slot) {
        const Kind* kind = model_.kinds.find(minds.kind[slot]);
        return kind == nullptr || (kind->bit == 0 && minds.in_sight(slot));
      });
    }
  }

 private:
  void add_systems(const Setup& setup) {
    model_.agents.connect(setup, model_.geometry.map());
    model_.scene.connect(setup);
    setup.uses_cache("senses", TUMULT_WRITE);
    post_.inherit(setup.scope());
    std::string classifiers;
    for (const Crowd& crowd : model_.scene.crowds()) classifiers += join("senses.classify.", crowd.table.name(), " ");

    setup.system({.name = "senses.index", .phase = Phase::sense, .after = classifiers}, [this](Call&) {
      model_.scene.refresh();
      hearing_.reset();
      if (model_.geometry.asks_host()) sight_.collect_answers();
    });
    setup.system({.name = "senses.spread",
                  .phase = Phase::sense,
                  .after = "senses.index",
                  .table = model_.stimuli.queue(),
                  .chunk = Hearing::chunk},
                 [this](Call& call) {
                   model_.scene.require_same_rows();
                   hearing_.spread(call);
                 });
    post_.system({.name = "senses.post", .phase = Phase::sense, .after = "senses.spread"}, [this](Call& call) {
      model_.scene.require_same_rows();
      hearing_.post(call);
    });
    setup.system({.name = "senses.perceive",
                  .phase = Phase::sense,
                  .after = "senses.post",
                  .table = model_.agents.table,
                  .chunk = chunk_rows},
                 [this](Call& call) {
                   model_.scene.require_same_rows();
                   const Minds minds(call, model_.memory);
                   hearing_.take_in(call, minds);
                   sight_.look(call, minds);
                 });
  }

  Setup post_;
  Model model_;
  Sight sight_;
  Hearing hearing_;
};

}  // namespace
}  // namespace senses

TUMULT_PLUGIN("senses", senses::Plugin, "Sight, hearing and memory: agents notice things, and act on what they believe",
              "agents expressions")

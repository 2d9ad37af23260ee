// The plugin `senses`, and the order of its work in a tick.
#include "hearing.hpp"
#include "sight.hpp"

namespace tumult::senses {
namespace {

class SensesPlugin {
 public:
  explicit SensesPlugin(Setup& setup) : state_(setup), sight_(setup, state_), hearing_(setup, state_) {
    provide_recall(setup, state_);
    provide_actions(setup, state_);
    provide_panel(setup, state_);
    setup.on_connect(
        [this](Setup& own) {
          state_.geometry.connect();
          state_.targets.link(own);
        },
        TUMULT_STAGE_LINK);
    const Value squad =
        setup.setting({"squad", "expression",
                       "Agents for whom this is the same, and not 0 or empty, share what is `shared`", optional});
    setup.on_connect([this, squad](Setup& own) { add_systems(own, squad); }, TUMULT_STAGE_COMPILE);
  }

  void restore(Call& call) const {
    hearing_.restore(call);
    state_.host_rays.restore(call, state_.geometry.asks_host());
    state_.memory.beliefs.unpack_former();
    const MemoryWriter memory(call, state_.memory);
    for (Row row = 0; row < state_.agents.table.rows(); ++row) {
      memory.used[row] = std::min<std::size_t>(memory.used[row], memory.width);
      memory.drop_if(row, [&](std::size_t slot) {
        const BeliefKind* kind = state_.kinds.find(memory.kind[slot]);
        return kind == nullptr || (memory.news[slot] == never && kind->builds == 0) ||
               (kind->bit == 0 && (memory.how[slot] & (TUMULT_IN_SIGHT | lifeless)) != 0);
      });
    }
  }

 private:
  // `setup` may read all that anyone can notice, and writes nothing.
  void add_systems(const Setup& setup, Value squad) {
    setup.inherit(state_.geometry.scope());
    state_.agents.connect(setup, state_.geometry.navigation());
    const auto using_caches = [&](std::uint32_t access) {
      const Setup part = setup.part();
      part.inherit(setup.scope());
      part.uses_cache("senses", access);
      return part;
    };
    const Setup indexing = using_caches(TUMULT_WRITE);
    const Setup spreading = using_caches(TUMULT_READ);
    const Setup posting = using_caches(TUMULT_WRITE);
    const Setup perceiving = using_caches(TUMULT_READ);
    posting.inherit(hearing_.post_scope());
    posting.inherit(state_.host_rays.scope());
    for (const Setup& learning : {posting, perceiving}) {
      state_.memory.declare(learning, TUMULT_WRITE);
      learning.writes(sight_.next_look);
      for (const BeliefKind& kind : state_.kinds.all()) {
        if (kind.habit) learning.writes(kind.habit);
      }
    }

    indexing.system(
        {.name = "senses.index", .phase = Phase::sense, .after = state_.targets.add_systems(setup, indexing)},
        [this](Call&) {
          state_.targets.refresh();
          if (state_.stimuli.queue().rows() > 0) state_.targets.refresh_ears();
          hearing_.prepare();
          stimuli_indexed_ = state_.stimuli.queue().changes();
        });
    spreading.system({.name = "senses.spread",
                      .phase = Phase::sense,
                      .after = "senses.index",
                      .table = state_.stimuli.queue(),
                      .chunk = Hearing::chunk},
                     [this](Call& call) {
                       if (!has_same_rows(call)) return;
                       hearing_.spread(call);
                     });
    posting.system({.name = "senses.post", .phase = Phase::sense, .after = "senses.spread"}, [this](Call& call) {
      if (!has_same_rows(call)) return;
      hearing_.post(call);
      sight_.take_answers(call);
      state_.host_rays.close(call);
    });
    perceiving.system({.name = "senses.perceive",
                       .phase = Phase::sense,
                       .after = "senses.post",
                       .table = state_.agents.table,
                       .chunk = chunk_rows},
                      [this](Call& call) {
                        if (!has_same_rows(call)) return;
                        const MemoryWriter memory(call, state_.memory);
                        hearing_.take_in(call, memory);
                        sight_.look(call, memory);
                      });
    provide_squads(perceiving, state_, squad);
    if (!state_.geometry.asks_host()) return;
    posting.system({.name = "senses.ask", .phase = Phase::sense, .after = "senses.perceive"},
                   [this](Call& call) { state_.host_rays.ask(call, sight_.next_look); });
  }

  bool has_same_rows(const Call& call) const {
    const Table stimuli = state_.stimuli.queue();
    const Table changed = stimuli.changes() != stimuli_indexed_ ? stimuli : state_.targets.changed_table();
    if (!changed) return true;
    call.fault({}, changed, Id::none,
               join("rows of ", backquoted(changed.name()),
                    " were added or removed in the middle of sensing: put what does that after `senses.perceive`"));
    return false;
  }

  SensesState state_;
  Sight sight_;
  Hearing hearing_;
  std::uint64_t stimuli_indexed_ = 0;  ///< The changes of `stimuli` when this tick's sensing began.
};

}  // namespace
}  // namespace tumult::senses

TUMULT_PLUGIN("senses", tumult::senses::SensesPlugin,
              "Sight, hearing and memory: agents notice things, and act on what they believe", "agents expressions")

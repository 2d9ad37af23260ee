// Decides which agents are updated in each tick. Other plugins read the result through <tumult/unstable/updates.hpp>.
#pragma once

#include <tumult/services/expressions.hpp>
#include <tumult/stagger.hpp>

namespace tumult::agents {

class UpdateTimer {
 public:
  UpdateTimer(const Setup& setup, Table agents, Value every)
      : source_(every),
        seconds_(setup.guarded_column<float>(agents, "update_seconds",
                                             "With `update_every`: the time that this tick's update stands for, or 0",
                                             {.initial = setup.dt(), .flags = TUMULT_DISPOSABLE})),
        ticks_(setup.private_column<std::uint16_t>(agents, "update_ticks",
                                                   "Ticks since its last update in an earlier tick", {.initial = 1})),
        wanted_(setup) {
    setup.on_connect([this](Setup& own) { compile(own); }, TUMULT_STAGE_COMPILE);
  }

 private:
  static constexpr float most_ticks = UINT16_MAX;

  void compile(const Setup& setup) {
    if (!source_) return;
    if (setup.providers<tumult_expressions>(TUMULT_EXPRESSIONS).empty())
      return setup.error(source_.place(), "this is an expression: add the plugin `expressions`");
    every_ = Expressions(setup).number(source_, {.table = seconds_.table()});
    setup.system({.name = "agents.update", .phase = Phase::begin, .table = seconds_.table(), .chunk = 4 * chunk_rows},
                 [this](Call& call) { decide(call); });
  }

  // The expression is worked out for everyone in every tick, so that an agent who comes to matter is updated at once.
  void decide(const Call& call) {
    std::vector<float>& wanted = wanted_[call];
    wanted.resize(call.end() - call.begin());
    if (wanted.empty()) return;
    every_.evaluate(call, Batch(call), wanted.data());
    const Table agents = seconds_.table();
    const auto ids = agents.ids().subspan(call.begin());
    const auto seconds = call.mine(seconds_);
    const auto ticks = call.mine(ticks_);
    const auto tick = static_cast<float>(call.dt());
    const float per_second = 1 / tick;
    // Neighbouring rows mostly have the same period and block, and then share one answer.
    Tick period = 0;
    std::uint32_t block = 1;
    std::uint32_t answered_for = 0;
    bool has_turn = false;
    for (std::size_t at = 0; at < wanted.size(); ++at) {
      constexpr float round_up = 0.999F;
      const auto own = static_cast<Tick>(std::min(most_ticks, std::max(1.0F, wanted[at] * per_second + round_up)));
      const auto slot = static_cast<std::uint32_t>(ids[at]);
      if (own != period || (slot ^ answered_for) >= block) {
        if (std::exchange(period, own) != own) block = turn_block(agents.rows(), period);
        answered_for = slot;
        has_turn = ticks_to_turn(ids[at], call.tick(), period, block) == 0;
      }
      const int waited = seconds[at] > 0 ? 1 : ticks[at] + 1;
      ticks[at] = static_cast<std::uint16_t>(waited);
      seconds[at] = has_turn || waited >= period ? static_cast<float>(waited) * tick : 0;
    }
  }

  Value source_;
  Program every_;
  Write<float> seconds_;
  Write<std::uint16_t> ticks_;
  PerWorker<std::vector<float>> wanted_;
};

}  // namespace tumult::agents

// Decides which agents are updated in each tick. Other plugins read the result through <tumult/unstable/updates.hpp>.
#pragma once

#include <tumult/services/expressions.hpp>
#include <tumult/stagger.hpp>
#include <tumult/unstable/updates.hpp>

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
        plan_(setup.private_column<std::uint8_t>(
            agents, "update_plan", "1 if it moves in this tick, and 3 if it is also updated in the next")),
        scratch_(setup) {
    setup.on_connect([this](Setup& own) { compile(own); }, TUMULT_STAGE_COMPILE);
  }

 private:
  static constexpr float most_ticks = UINT16_MAX;

  struct Scratch {
    std::vector<float> wanted;
    std::vector<int> periods;
  };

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
    auto& [wanted, periods] = scratch_[call];
    const std::size_t count = call.end() - call.begin();
    if (count == 0) return;
    wanted.resize(count);
    periods.resize(count);
    every_.evaluate(call, Batch(call), wanted.data());
    std::ranges::transform(wanted, periods.begin(), [per_second = 1 / static_cast<float>(call.dt())](float seconds) {
      constexpr float round_up = 0.999F;
      return static_cast<int>(std::min(most_ticks, std::max(1.0F, seconds * per_second + round_up)));
    });

    // Neighbouring rows mostly have the same period and block, and then share one turn.
    const Table agents = seconds_.table();
    const auto ids = agents.ids().subspan(call.begin());
    std::uint32_t block = 1;
    for (std::size_t first = 0, end = 0; first < count; first = end) {
      const int period = periods[first];
      if (first == 0 || period != periods[first - 1]) block = turn_block(agents.rows(), period);
      const auto shares_turn = [&](std::size_t at) {
        const std::uint32_t apart = static_cast<std::uint32_t>(ids[at]) ^ static_cast<std::uint32_t>(ids[first]);
        return periods[at] == period && (period == 1 || apart < block);
      };
      while (end < count && shares_turn(end)) ++end;
      count_down(call, first, end - first, period, ticks_to_turn(ids[first], call.tick(), period, block));
    }
  }

  void count_down(const Call& call, std::size_t first, std::size_t count, int period, Tick to_turn) const {
    float* const seconds = call.mine(seconds_).data() + first;
    std::uint16_t* const ticks = call.mine(ticks_).data() + first;
    std::uint8_t* const plan = call.mine(plan_).data() + first;
    const auto tick = static_cast<float>(call.dt());
    // The waits after which it is due in this tick, and in the next.
    const int due_after = to_turn == 0 ? 1 : period;
    const int next_after = to_turn == 1 ? 1 : period;
    for (std::size_t at = 0; at < count; ++at) {
      const int waited = (seconds[at] > 0 ? 0 : ticks[at]) + 1;
      const bool was_planned = plan[at] >= AgentUpdates::updated_next;
      const bool is_due = waited >= (was_planned ? 1 : due_after);
      const bool is_next = (is_due ? 0 : waited) + 1 >= next_after;
      ticks[at] = static_cast<std::uint16_t>(waited);
      seconds[at] = static_cast<float>(is_due ? waited : 0) * tick;
      plan[at] = is_next ? AgentUpdates::moves_now | AgentUpdates::updated_next : is_due != was_planned;
    }
  }

  Value source_;
  Program every_;
  Write<float> seconds_;
  Write<std::uint16_t> ticks_;
  Write<std::uint8_t> plan_;
  PerWorker<Scratch> scratch_;
};

}  // namespace tumult::agents

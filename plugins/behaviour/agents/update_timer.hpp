// Decides which agents are updated in each tick. Other plugins read the result through <tumult/unstable/updates.hpp>.
#pragma once

#include <tumult/services/expressions.hpp>
#include <tumult/stagger.hpp>
#include <tumult/unstable/updates.hpp>
#include <tumult/unstable/widest.hpp>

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
        within_(setup.private_column<std::uint16_t>(agents, "update_within",
                                                    "Ticks until an update that it has asked for, or 0")),
        scratch_(setup) {
    setup.on_connect([this](Setup& own) { compile(own); }, TUMULT_STAGE_COMPILE);
  }

 private:
  static constexpr float most_ticks = UINT16_MAX;

  /// The bits of `turns`.
  static constexpr int has_turn = 1;
  static constexpr int has_next_turn = 2;

  struct Scratch {
    std::vector<float> wanted;
    std::vector<int> periods;  ///< In ticks.
    std::vector<int> turns;
  };

  void compile(const Setup& setup) {
    if (!source_) return;
    if (setup.providers<tumult_expressions>(TUMULT_EXPRESSIONS).empty())
      return setup.error(source_.place(), "this is an expression: add the plugin `expressions`");
    every_ = Expressions(setup).number(source_, {.table = seconds_.table()});
    // Next in order to `agents.index`, which is serial, it has the threads that would be idle.
    setup.system({.name = "agents.update", .phase = Phase::sense, .table = seconds_.table(), .chunk = 4 * chunk_rows},
                 [this](Call& call) { decide(call); });
  }

  // The expression is worked out for everyone in every tick, so that an agent who comes to matter is updated at once.
  void decide(const Call& call) {
    auto& [wanted, periods, turns] = scratch_[call];
    const std::size_t count = call.end() - call.begin();
    if (count == 0) return;
    wanted.resize(count);
    periods.resize(count);
    turns.resize(count);
    every_.evaluate(call, Batch(call), wanted.data());
    std::ranges::transform(wanted, periods.begin(), [per_second = 1 / static_cast<float>(call.dt())](float seconds) {
      constexpr float round_up = 0.999F;
      return static_cast<int>(std::min(most_ticks, std::max(1.0F, seconds * per_second + round_up)));
    });

    find_turns(call, periods, turns);

    const auto tick = static_cast<float>(call.dt());
    with_widest_vectors<32>([=, period = periods.data(), turn = turns.data(), seconds = call.mine(seconds_).data(),
                             ticks = call.mine(ticks_).data(), plan = call.mine(plan_).data(),
                             within = call.mine(within_).data()](auto) {
      for (std::size_t at = 0; at < count; ++at) {
        within[at] -= static_cast<std::uint16_t>(within[at] != 0);
        turn[at] |= within[at] == 1 ? has_next_turn : 0;
      }
      for (std::size_t at = 0; at < count; ++at) {
        const int waited = ticks[at] * int{seconds[at] == 0} + 1;
        const int was_planned = plan[at] / AgentUpdates::updated_next;
        const int is_due = was_planned | int{(turn[at] & has_turn) != 0} | int{waited >= period[at]};
        const int is_next = int{(turn[at] & has_next_turn) != 0} | int{waited * (1 - is_due) + 1 >= period[at]};
        ticks[at] = static_cast<std::uint16_t>(waited);
        seconds[at] = static_cast<float>(waited * is_due) * tick;
        plan[at] = static_cast<std::uint8_t>(is_next * AgentUpdates::updated_next | is_next | (is_due ^ was_planned));
      }
    });
  }

  // Neighbouring rows mostly have the same period and block, and then share one answer.
  void find_turns(const Call& call, std::span<const int> periods, std::span<int> turns) const {
    const Table agents = seconds_.table();
    const auto ids = agents.ids().subspan(call.begin());
    int period = 0;
    std::uint32_t block = 1;
    std::uint32_t answered_for = 0;
    int answer = 0;
    for (std::size_t at = 0; at < periods.size(); ++at) {
      const auto slot = static_cast<std::uint32_t>(ids[at]);
      if (periods[at] != period || (slot ^ answered_for) >= block) [[unlikely]] {
        if (std::exchange(period, periods[at]) != periods[at]) block = turn_block(agents.rows(), period);
        answered_for = slot;
        const Tick wait = ticks_to_turn(ids[at], call.tick(), period, block);
        answer = wait == 0 ? has_turn : wait == 1 ? has_next_turn : 0;
      }
      turns[at] = answer;
    }
  }

  Value source_;
  Program every_;
  Write<float> seconds_;
  Write<std::uint16_t> ticks_;
  Write<std::uint8_t> plan_;
  Write<std::uint16_t> within_;
  PerWorker<Scratch> scratch_;
};

}  // namespace tumult::agents

#include "schedule/stepping.hpp"

#include <cmath>
#include <tumult/duration.hpp>

#include "commands/dispatch.hpp"

namespace tumult::kernel {
namespace {

void run_timeline(World& world) {
  auto entry = std::partition_point(world.timeline.begin(), world.timeline.end(),
                                    [&world](const TimedCommand& each) { return each.tick < world.clock.tick; });
  for (; entry != world.timeline.end() && entry->tick == world.clock.tick; ++entry) {
    run_content_command(world, entry->method, entry->params, world.tick_outbox);
    // What the timeline sends is seen in this same tick.
    world.tick_outbox.deliver_messages();
  }
}

void run_tick(World& world) {
  run_timeline(world);
  world.scheduler.run_tick(world, world.tick_outbox);
  for (TableStore* queue : world.store.queues()) {
    if (queue->slots != 0) queue->clear();
  }
  if (!world.tick_outbox.empty()) settle(world, world.tick_outbox);
  ++world.clock.tick;
}

}  // namespace

void step(World& world, std::uint64_t ticks) {
  world.require_whole();
  const auto last_tick = static_cast<Tick>(longest_seconds * 1e6) / world.clock.tick_microseconds;
  if (ticks > static_cast<std::uint64_t>(std::max<Tick>(last_tick - world.clock.tick, 0))) {
    throw Error("that would take the world past its limit of a hundred years");
  }
  for (; ticks > 0 && world.ended.empty(); --ticks) {
    world.pristine = false;
    try {
      run_tick(world);
    } catch (const std::exception& error) {
      world.tick_outbox.clear();
      world.failure = error.what();
      world.require_whole();
    }
    world.answers.close();
    for (Observer* observer : world.observers) observer->after_tick();
    if (world.store.symbols.worth_collecting()) world.store.collect_texts();
  }
}

std::uint64_t ticks_due(World& world, double seconds) {
  if (!(seconds >= 0 && seconds <= longest_seconds))
    throw Error("time can move only forward, and by at most a hundred years");
  // Sixty frames of 1/60 s must make a second, though their sum as doubles may fall a hair short.
  constexpr double slack = 1e-3;
  const auto tick = static_cast<double>(world.clock.tick_microseconds);
  world.carried_microseconds += seconds * 1e6;
  if (world.carried_microseconds + slack < tick) return 0;
  const double ticks = std::floor((world.carried_microseconds + slack) / tick);
  world.carried_microseconds -= ticks * tick;
  return static_cast<std::uint64_t>(ticks);
}

}  // namespace tumult::kernel

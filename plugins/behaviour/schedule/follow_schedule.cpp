// The leaf that keeps an agent to its schedule. It only walks to `destination` and notes that it has run: an agent
// whose tree is busy with something else is thereby known to be off schedule.
#include <tumult/kinds/behaviour.hpp>
#include <tumult/services/movement.hpp>
#include <tumult/services/navigation.hpp>

#include "agent_columns.hpp"

namespace tumult::schedule {
namespace {

/// How near a game that does its own walking has to bring an agent, in metres.
constexpr float near_enough = 0.75F;

class FollowSchedule {
 public:
  using Memory = Movement::Ticket;
  static constexpr std::array ports{PortSpec{"pace", TUMULT_PORT_NUMBER, "Multiplies the agent's speed", "1", 0}};

  FollowSchedule(Setup& setup, const Use& use, const ScheduledAgents& agents)
      : agents_(agents), pace_(use.port("pace")), axes_(setup), navigation_(setup), movement_(setup), walkers_(setup) {
    setup.reads_own(agents.position, agents.destination, agents.travelling, agents.person);
    setup.writes(agents.walk, agents.followed);
    static_cast<void>(AgentUpdates(setup));
  }

  void start(Call& call, const AgentBatch& batch) { tick(call, batch); }

  void tick(Call& call, const AgentBatch& batch) {
    const Tick now = call.tick();
    const auto walks = agents_.walk.all();
    const auto followed = agents_.followed.all();
    const auto travelling = agents_.travelling.read().all();
    const auto people = agents_.person.read().all();
    check_walks(call, batch);
    for (std::size_t index = 0; index < batch.size(); ++index) {
      const Row row = batch.rows()[index];
      auto& ticket = batch.memory<Memory>(row);
      std::uint8_t& walk = walks[row];
      const bool wandered = walk == walk_done && !agents_.followed_lately(row, now);
      if (wandered || (walk == walk_begun && ticket == 0)) walk = walk_pending;
      const bool able = people[row] != Id::none && (walk != walk_pending || set_out(call, row, ticket));
      if (ticket != 0 && walk != walk_begun) stop(call, row, ticket);
      if (able) followed[row] = now;
      const bool there = walk != walk_begun && !travelling[row];
      batch.status(index) = !able ? Status::failure : (there ? Status::success : Status::running);
    }
  }

  void halt(Call& call, Row row, Memory& ticket) const { stop(call, row, ticket); }

 private:
  struct WalkBatch {
    std::vector<Row> rows;
    std::vector<Movement::Ticket> tickets;
    std::vector<Progress> progress;
  };

  /// Marks the walks that are done, and those that have to be begun again.
  void check_walks(Call& call, const AgentBatch& batch) {
    const auto walks = agents_.walk.all();
    WalkBatch& walkers = walkers_[call];
    walkers.rows.clear();
    walkers.tickets.clear();
    for (const Row row : batch.rows()) {
      if (walks[row] != walk_begun || batch.memory<Memory>(row) == 0) continue;
      walkers.rows.push_back(row);
      walkers.tickets.push_back(batch.memory<Memory>(row));
    }
    walkers.progress.resize(walkers.rows.size());
    if (movement_ && !walkers.rows.empty())
      movement_.progress(call, walkers.rows, walkers.tickets.data(), walkers.progress.data());
    for (std::size_t index = 0; index < walkers.rows.size(); ++index) {
      const Row row = walkers.rows[index];
      const Progress progress = movement_ ? walkers.progress[index] : progress_by_position(row);
      if (progress != Progress::under_way) walks[row] = progress == Progress::arrived ? walk_done : walk_pending;
    }
  }

  Progress progress_by_position(Row row) const {
    const float metres = ground_distance(axes_, agents_.position.read()[row], agents_.destination.read()[row]);
    return metres <= near_enough ? Progress::arrived : Progress::under_way;
  }

  bool set_out(Call& call, Row row, Memory& ticket) const {
    const Vec3& to = agents_.destination.read()[row];
    if (movement_ && navigation_ && !navigation_.connected(call, agents_.position.read()[row], to)) return false;
    ticket = movement_ ? movement_.go(call, row, {to, 0, static_cast<float>(pace_.number(row))}) : 1;
    agents_.walk[row] = walk_begun;
    return true;
  }

  void stop(Call& call, Row row, Memory& ticket) const {
    if (movement_ && ticket != 0) movement_.stop(call, row, ticket);
    ticket = 0;
  }

  const ScheduledAgents& agents_;
  Port pace_;
  Axes axes_;
  Navigation navigation_;
  Movement movement_;
  PerWorker<WalkBatch> walkers_;
};

}  // namespace

void provide_follow_schedule(const Setup& setup, const ScheduledAgents& agents) {
  provide_behaviour<FollowSchedule>(
      setup.part(), "FollowSchedule",
      "Walks where the agent's schedule says. It succeeds once there, and fails if there is no way or no schedule.",
      agents);
}

}  // namespace tumult::schedule

// What each agent does for itself in a tick: its needs rise, and the spot that it is using lowers them.
//
// It runs in chunks. What needs more than the agent's own row is sent on to `needs.settle`.
#pragma once

#include "claims.hpp"

namespace tumult::needs {

/// A queue of agents that `needs.live` hands to `needs.settle` within a tick.
class AgentQueue {
 public:
  AgentQueue(const Setup& setup, const char* name, const char* help)
      : senders(setup.part()
                    .table(name, help, {.flags = TUMULT_QUEUE | TUMULT_SAME_TICK | TUMULT_PRIVATE})
                    .find("sender")) {}

  void send(const Call& call, std::span<const Id> agents) const {
    if (!agents.empty()) Sender(senders.table()).send_all(call, agents);
  }

  Read<Id> senders;
};

class NeedUpdate {
 public:
  NeedUpdate(Setup& setup, const NeedsState& state)
      : unsettled(setup, "unsettled", "Agents who are asking, have arrived, have stopped, or want another portion"),
        at_limits(setup, "at_limits", "Agents of whom a need has reached its limit"),
        state_(state),
        updates_(setup),
        scratch_(setup) {}
  void connect(Setup& setup);
  void restore(Call& call) const;

  const AgentQueue unsettled;
  const AgentQueue at_limits;

 private:
  struct Scratch {
    std::vector<std::vector<Row>> users;  ///< By kind.
    std::vector<float> seconds;
    std::vector<float> rates;
    std::vector<Id> to_send;
  };

  void live(const Call& call);
  void watch_limits(const Call& call, Scratch& scratch) const;
  ClaimStage review(const Call& call, Row row, std::size_t& kind) const;
  bool is_held_up(const Call& call, Row row, float metres) const;
  void relieve(const Call& call, std::size_t kind, Scratch& scratch) const;

  const NeedsState& state_;
  AgentUpdates updates_;
  const SpotClaims& claims_ = state_.claims;
  const Spots& spots_ = state_.spots;
  std::optional<NeedRates> rates_;
  PerWorker<Scratch> scratch_;
};

}  // namespace tumult::needs

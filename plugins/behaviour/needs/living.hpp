// What each agent does for itself in a tick: its needs rise, and the spot that it is using lowers them.
//
// It runs in chunks. What needs more than the agent's own row is left in an agenda for `needs.settle`.
#pragma once

#include "claims.hpp"

namespace needs {

/// Who is waiting for what. It lasts from the act phase to the resolve phase of one tick.
struct alignas(64) Agenda {
  std::vector<Id> claims;  ///< Those who are asking, have arrived, have stopped, or want another portion.
  std::vector<Id> limits;
};

class Living {
 public:
  Living(Setup& setup, const Model& model) : agendas(setup.scope()->clock->workers), model_(model), scratch_(setup) {}
  void connect(Setup& setup);

  std::vector<Agenda> agendas;  ///< By worker.

 private:
  struct Scratch {
    std::vector<std::vector<Row>> users;  ///< By kind.
    std::vector<float> seconds;
    std::vector<float> rates;
  };

  void live(const Call& call);
  void watch_limits(const Call& call, Agenda& agenda) const;
  Stage review(Row row, std::size_t& kind) const;
  void relieve(const Call& call, std::size_t kind, Scratch& scratch, Agenda& agenda) const;

  const Model& model_;
  const Claims& claims_ = model_.claims;
  const Spots& spots_ = model_.spots;
  std::optional<Rates> rates_;
  std::vector<std::vector<tumult::Program>> reliefs_;  ///< By kind, as in `Kind::reliefs`.
  tumult::PerWorker<Scratch> scratch_;
};

}  // namespace needs

// One kind of claim that content declares: its columns, and the systems that grant and free its places.
#pragma once

#include <tumult/services/expressions.hpp>
#include <tumult/unstable/claims.hpp>
#include <tumult/unstable/updates.hpp>

namespace tumult::claims {

class ClaimKind {
 public:
  /// At the stage LINK. `rows` is the table whose rows are claimed.
  ClaimKind(const Setup& setup, Value config, Table rows);
  void add_systems();

  /// Inherit it to ask, to release, and to call `has_room`.
  tumult_scope* scope() const { return claiming_.scope(); }
  /// How many of a row's places were open at the end of the last tick.
  std::size_t open(Row row) const { return open_.read()[row]; }
  bool has_room(Row row, Row agent) const { return places.has_room(row, agents_.table.id(agent), open(row)); }
  /// Whether both sides say that the agent holds a place.
  bool holds(Row agent) const;
  /// Ends the agent's claim. If it held a place, it has had its turn.
  void release(const Call& call, Row agent) const {
    if (holds(agent)) let_go_at_[agent] = call.tick();
    claims.release(agent);
  }
  /// Whether the agent gave up a place at that row in this tick, which the sweep has yet to free.
  bool is_leaving(const Call& call, Row row, Row agent) const {
    return let_go_at_[agent] == call.tick() && places.is_held_by(row, agents_.table.id(agent));
  }
  /// Has an agent updated as soon as that row has room, so that a low level of detail does not cost it its turn.
  void await_room(Row agent, Id target) const {
    if (awaited_) awaited_[agent] = target;
  }
  /// Gives `setup` the access that `open`, `has_room` and `holds` need.
  void let_read(const Setup& setup) const;

 private:
  struct Applicant : ClaimApplicant {
    bool has_just_held;
    Tick let_go_at;

    auto turn() const { return std::tuple(has_just_held, cost, let_go_at, id); }
  };

  void grant(const Call& call, const AgentUpdates& updates);
  void sweep(const Call& call);
  void wake_waiters(const Call& call, const AgentUpdates& updates) const;

  Value config_;
  Agents agents_;
  Setup claiming_;
  Setup sweeping_;

 public:
  const Symbol name;
  const Table table;
  const Claims claims;
  const ClaimPlaces places;

 private:
  Write<std::uint8_t> open_;
  Write<Tick> let_go_at_;
  Write<Id> awaited_;  ///< Only with a level of detail.
  Read<Vec3> position_;
  Program count_;
  Program cost_;
  std::vector<Applicant> applicants_;
  PerWorker<std::vector<float>> counts_;
};

/// The kinds of claim, which never move.
using ClaimKinds = std::vector<ClaimKind*>;

const ClaimKind* find_kind(const ClaimKinds& kinds, Symbol name);
/// The node `Claim`.
void add_node(const Setup& setup, const ClaimKinds& kinds);

}  // namespace tumult::claims

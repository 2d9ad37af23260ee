// Claims: an agent's hold on one of a row's few places, such as a bed, a cover point or a turn to attack.
//
// A claim holds only while both sides say so: the agent is alive and names the row, and the row names the agent. So no
// way out needs a clean-up of its own. Finishing, a halt, a new claim, death and removal each break the agent's side,
// and a sweep at the end of the tick clears the row's. Chunks ask, and a serial step grants, the best applicant first.
#pragma once

#include <algorithm>
#include <tumult/agents.hpp>

namespace tumult {

/// A claim is held from `granted` to `in_use`. The later two of those are for one that must be walked to.
enum class ClaimStage : std::uint8_t { unclaimed, asking, granted, arrived, in_use, finished, failed };

/// The agents' side of one kind of claim, of which each has at most one.
class Claims {
 public:
  /// `target` is an id column of the agents. It defines the private columns NAME and NAME_token, and `setup` may write
  /// all.
  Claims(const Setup& setup, const Agents& agents, Write<Id> target_column, const std::string& name)
      : target(target_column),
        stages_(setup.private_column<std::uint8_t>(
            agents.table, name, "0 none, 1 asking, 2 granted, 3 arrived, 4 in use, 5 finished, 6 failed")),
        tokens_(setup.private_column<std::uint32_t>(agents.table, name + "_token",
                                                    "Which node of its tree made the claim")),
        alive_(agents.alive) {}

  /// Declares TUMULT_READ or TUMULT_READ_OWN of what the functions that change nothing use.
  void declare(const Setup& setup, std::uint32_t access) const {
    for (const tumult_column* column : {target.raw(), stages_.raw(), tokens_.raw(), alive_.raw()})
      setup.uses(column, access);
  }

  ClaimStage stage(Row agent) const { return ClaimStage{stages_.read()[agent]}; }
  /// Every agent's, for a loop over many.
  std::span<const ClaimStage> stages() const {
    const auto bytes = stages_.read().all();
    return {reinterpret_cast<const ClaimStage*>(bytes.data()), bytes.size()};
  }
  bool is_held(Row agent) const { return stage(agent) >= ClaimStage::granted && stage(agent) <= ClaimStage::in_use; }
  /// Whether the claim is the one that was asked for with that token, and not a later one.
  bool is_of(Row agent, std::uint32_t token) const { return tokens_.read()[agent] == token; }
  /// Whether an agent's side of a claim on that row stands.
  bool stands(Id agent, Id on) const {
    const Row row = target.table().row(agent);
    return row != no_row && is_held(row) && target.read()[row] == on && alive_[row];
  }

  /// It takes the place of the agent's last claim.
  void ask(Row agent, Id row, std::uint32_t token) const {
    target[agent] = row;
    tokens_[agent] = token;
    move_to(agent, ClaimStage::asking);
  }
  void move_to(Row agent, ClaimStage next) const { stages_[agent] = static_cast<std::uint8_t>(next); }
  void release(Row agent) const {
    ask(agent, Id::none, 0);
    move_to(agent, ClaimStage::unclaimed);
  }

  const Write<Id> target;

 private:
  Write<std::uint8_t> stages_;
  Write<std::uint32_t> tokens_;
  Read<bool> alive_;
};

/// The rows' side: a column of agents' ids, with a lane for each place.
class ClaimPlaces : public Write<Id> {
 public:
  ClaimPlaces() = default;
  explicit ClaimPlaces(Write<Id> holders) : Write<Id>(holders) {}

  bool is_held_by(Row row, Id agent) const {
    const auto places = read().lanes(row);
    return std::find(places.begin(), places.end(), agent) != places.end();
  }
  /// Whether the agent has a place there, or one of the first `open` is free.
  bool has_room(Row row, Id agent, std::size_t open = 1) const {
    const auto places = read().lanes(row).first(open);
    return std::find(places.begin(), places.end(), Id::none) != places.end() || is_held_by(row, agent);
  }
  /// Gives the agent such a place, if there is one.
  bool take(Row row, Id agent, std::size_t open = 1) const {
    if (!has_room(row, agent, open)) return false;
    if (!is_held_by(row, agent)) *std::find(lanes(row).begin(), lanes(row).end(), Id::none) = agent;
    return true;
  }
  /// Frees the places of those for whom `stands(agent)` is false, and any past the first `open` that remain.
  template <class Stands>
  void sweep(Row row, Stands&& stands, std::size_t open = 1) const {
    std::size_t kept = 0;
    for (Id& place : lanes(row)) {
      const Id agent = std::exchange(place, Id::none);
      if (agent != Id::none && kept < open && stands(agent)) lanes(row)[kept++] = agent;
    }
  }
};

/// An agent who is asking.
struct ClaimApplicant {
  float cost;  ///< The least wins, and then the lowest id.
  Id id;
  Row row;

  bool operator<(const ClaimApplicant& other) const { return std::pair(cost, id) < std::pair(other.cost, other.id); }
};

}  // namespace tumult

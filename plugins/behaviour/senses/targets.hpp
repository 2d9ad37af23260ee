// What there is to notice in this tick: where rows are, which sights they count as, and how well they show.
#pragma once

#include <deque>
#include <tumult/unstable/agent_index.hpp>

#include "geometry.hpp"
#include "kinds.hpp"
#include "observers.hpp"
#include "sight_index.hpp"

namespace tumult::senses {

/// One table whose rows can be seen or can hear.
struct TargetTable {
  Table table;
  Symbol name = Symbol::none;
  std::uint32_t bits = 0;  ///< Its sights.
  Read<Vec3> position;
  Read<float> visibility;
  Read<std::uint32_t> shows_as;
  Read<float> exposure;
  std::vector<std::pair<std::uint32_t, Program>> conditions;
  std::vector<std::pair<std::uint32_t, Program>> observer_conditions;  ///< Of the sights that have a `for`.
  bool has_conditions = false;    ///< Whether any of its sights has an `if` or a `for`.
  bool has_one_exposure = false;  ///< Whether all its rows have the same, as of `refresh`.
  SightIndex index;
  std::array<std::uint64_t, 2> indexed{UINT64_MAX, UINT64_MAX};  ///< The changes of `position`, and of the table.
};

class Targets {
 public:
  Targets(const Setup& setup, const BeliefKinds& kinds, const Observers& agents, const SenseGeometry& geometry);
  /// Gives the tables their columns.
  void link(const Setup& setup);
  /// Adds the systems that classify rows, and gives their names. `refresher` gets the access that `refresh` needs.
  std::string add_systems(const Setup& setup, const Setup& refresher);
  /// Serial. Brings the indexes up to date.
  void refresh();
  /// Serial. The same for `has_watch_areas` and `keenest_hearing`.
  void refresh_ears();
  /// A table whose rows have come or gone since `refresh`, if any: the rest of a tick's sensing holds their numbers.
  Table changed_table() const;

  /// Inherit it to call `shown_to`.
  tumult_scope* scope() const { return pairing_.scope(); }
  /// Takes from the sights of each row, in `shows_as`, those that it is not to its observer.
  void shown_to(const Call& call, const TargetTable& target, std::span<const Row> rows, const Id* observers,
                std::uint32_t* shows_as) const;

  /// The agents come first.
  const std::deque<TargetTable>& tables() const { return tables_; }
  const TargetTable& agents() const { return tables_.front(); }
  /// Every agent, by position.
  const Neighbours& listeners() const { return agent_index_->neighbours(); }
  /// Whether any agent has a `watch_area`.
  bool has_watch_areas() const { return has_watch_areas_; }
  float keenest_hearing() const { return keenest_hearing_; }

 private:
  TargetTable& add_table(const Setup& setup, Table table, Place place);
  void classify(const Call& call, const TargetTable& target);

  const BeliefKinds& kinds_;
  const Observers& agents_;
  const SenseGeometry& geometry_;
  Setup pairing_;
  std::deque<TargetTable> tables_;
  AgentIndex* agent_index_ = nullptr;
  PerWorker<std::vector<Row>> matching_;
  float mean_range_ = 0;
  bool has_watch_areas_ = false;
  std::array<std::uint64_t, 2> areas_checked_{UINT64_MAX, UINT64_MAX};
  float keenest_hearing_ = 0;
  std::array<std::uint64_t, 2> hearing_measured_{UINT64_MAX, UINT64_MAX};
};

}  // namespace tumult::senses

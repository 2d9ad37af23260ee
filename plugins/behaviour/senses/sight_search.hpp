// Finds what some agents see of one table. It knows nothing of what they remember.
#pragma once

#include "buffer.hpp"
#include "state.hpp"

namespace tumult::senses {

/// What is in sight stays so until it is this much beyond the range, so that nothing flickers at the edge.
inline constexpr float keeps_sight = 1.1F;

/// Something in an observer's view.
struct Sighting {
  Id thing = Id::none;
  Vec3 at{};
  Row row = no_row;
  Row observer = no_row;
  std::uint32_t shows_as = 0;
  float distance_squared = 0;
  std::uint32_t at_edge = 0;  ///< 1 if it is out of range, and counts only if it was in sight already.
};

/// What the steps of a look share.
struct LookContext {
  const Call& call;
  const SensesState& state;
  const TargetTable& target;
};

/// Each thread has its own.
class SightSearch {
 public:
  /// What the observers see, each one's side by side. Once one sees as many of a sight as a memory holds, further ones
  /// may be left out. If the host traces the rays, it is all that they would see with nothing in the way.
  Buffer<Sighting>& find(const LookContext& look, std::span<const Row> observers);
  /// Of the sightings from `first` on, keeps those that are in line of sight.
  void keep_clear(const LookContext& look, Buffer<Sighting>& sightings, std::size_t first);

 private:
  struct View {
    ViewCone cone;
    Row observer = no_row;
    Row itself = no_row;  ///< The observer, if it is a row of the table that it looks at.
    std::size_t candidates_end = 0;
  };
  /// Buckets of the index that may hold something in a view.
  struct Stretch {
    View* view;
    std::uint32_t first;
    std::uint32_t count;
  };
  /// As many of their entries as a cone tests at once.
  struct Run {
    View* view;
    const Neighbours::Entry* first;
    std::uint32_t held;  ///< A bit for each entry, and then only for those in view.
  };
  /// A row in an observer's cone.
  struct Candidate {
    const Neighbours::Entry* entry;
    Row observer;
    float distance_squared = 0;  ///< Only for `see_nearest`.
  };

  void find_views(const LookContext& look, std::span<const Row> observers);
  void find_runs(const Neighbours& index);
  void test_runs();
  void list_candidates(const TargetTable& target);
  void see(const LookContext& look, std::span<const Candidate> candidates, std::uint32_t full);
  void apply_observers(const LookContext& look, std::size_t first);
  void see_nearest(const LookContext& look, std::span<Candidate> candidates);
  void see_crowd(const LookContext& look, View& view, const SightIndex::Crowd& crowd, std::size_t first_seen);
  std::uint32_t full_sights(const LookContext& look, std::size_t first_seen, float within_squared);

  Buffer<View> views_;
  Buffer<Stretch> stretches_;
  Buffer<Run> runs_;
  Buffer<std::uint32_t> held_;  ///< For each candidate, its place among the entries of all the runs.
  Buffer<Candidate> candidates_;
  Buffer<Candidate> round_;
  Buffer<Sighting> seen_;
  NearestFirst::Frontier frontier_;
  RayBatch rays_;
  std::vector<Row> rows_;
  std::vector<Id> observers_;
  std::vector<std::uint32_t> shows_as_;
};

}  // namespace tumult::senses

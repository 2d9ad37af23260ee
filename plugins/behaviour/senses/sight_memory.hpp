// Brings memories up to date with what has been seen of one table: renews, drops and adds beliefs.
#pragma once

#include "sight_search.hpp"

namespace tumult::senses {

/// Each thread has its own.
class SightMemory {
 public:
  /// Pairs the observers' beliefs with these sightings. Those with none are no longer in sight. It gives the places at
  /// which a clear line of sight would show that a belief has ceased to hold.
  Buffer<Sighting>& compare(const LookContext& look, const MemoryWriter& memory, std::span<const Row> observers,
                            Buffer<Sighting>& seen);
  /// Straight after `compare`: renews or drops the paired beliefs, and leaves in each `shows_as` what is news.
  void renew_paired(const MemoryWriter& memory, std::span<Sighting> seen);
  /// Or else, to leave them as they are: clears `at_edge` for what is paired.
  void keep_paired(std::span<Sighting> seen);
  /// As `renew_paired`, for one sighting that has not been through `compare`.
  static void renew(const LookContext& look, const MemoryWriter& memory, Sighting& sighting, Tick when);
  /// Has observers notice what is left in each `shows_as`, the nearest first. One observer's lie side by side.
  void notice(const LookContext& look, const MemoryWriter& memory, Buffer<Sighting>& seen, Tick when);

 private:
  struct Held {
    const BeliefKind* kind;
    std::size_t slot;
    Row observer;
    std::uint32_t sighting;
    bool is_paired;
    bool is_lost;
  };

  void index(Buffer<Sighting>& seen);
  void pair(const LookContext& look, const MemoryWriter& memory, std::span<const Row> observers,
            std::span<Sighting> seen);
  template <class Visit>
  void each_pair(Visit&& visit);
  void lose_sight(const LookContext& look, const MemoryWriter& memory, Row observer, std::size_t slot);

  // A hash table of the sightings, with chains. Each ends at the one past the last.
  std::vector<std::uint32_t> buckets_;
  std::vector<std::uint32_t> next_;
  Buffer<Held> held_;
  std::vector<const Held*> dropped_;
  Buffer<Sighting> missing_;
  std::vector<Row> rows_;
  std::vector<float> reactions_;
  std::vector<std::uint64_t> nearest_first_;
};

}  // namespace tumult::senses

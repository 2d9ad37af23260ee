// Looking: each agent in its turn finds what is in view and in line of sight, and brings its memory up to date.
#pragma once

#include "state.hpp"

namespace tumult::senses {

class Sight {
 public:
  Sight(const Setup& setup, const SensesState& state);

  /// Serial. Brings memories up to date with the host's answers.
  void take_answers(const Call& call);
  /// For a chunk of agents.
  void look(const Call& call, const MemoryWriter& memory);

  /// For each agent, the tick from which its next look is due.
  const Write<Tick> next_look;

 private:
  /// Something in an observer's view.
  struct SightCandidate {
    Row observer;
    std::uint32_t shows_as;
    std::uint32_t table_bits;  ///< Ids of different tables may be equal, so these tell the tables apart.
    Id thing;
    Vec3 at;
    Row row = no_row;
    bool is_missing = false;  ///< The thing is no longer at the place where the observer remembers it.
  };
  /// A stretch of the index that may hold something in an observer's range.
  struct Run {
    Row observer;
    ViewCone cone;
    std::span<const Neighbours::Entry> entries;
  };
  /// A row in an observer's cone.
  struct Near {
    Row observer;
    float distance_squared;
    const Neighbours::Entry* entry;
  };
  struct Scratch {
    std::vector<Row> lookers;
    std::vector<float> reactions;
    std::vector<Run> runs;
    std::vector<Near> near;
    std::vector<SightCandidate> candidates;
    std::vector<SightCandidate> missing;
    std::vector<Row> rows;
    std::vector<Id> observers;
    std::vector<std::uint32_t> shows_as;
    std::vector<SightCandidate> round;
    std::vector<SightCandidate> seen;
    RayBatch rays;
  };

  void find_lookers(const Call& call, std::vector<Row>& lookers) const;
  Tick turn_from(Row observer, Tick earliest) const;
  void find_runs(const TargetTable& target, Scratch& scratch) const;
  std::span<const Near> find_near(const MemoryWriter& memory, const TargetTable& target, Scratch& scratch) const;
  void add_candidates(const Call& call, const MemoryWriter& memory, const TargetTable& target,
                      std::span<const Near> all, std::vector<SightCandidate>& candidates) const;
  void apply_observers(const Call& call, const MemoryWriter& memory, const TargetTable& target, std::size_t first,
                       Scratch& scratch) const;
  float awareness_after(const Call& call, const MemoryWriter& memory, const SightCandidate& candidate,
                        const BeliefKind& sight, Tick when) const;
  void find_missing(const Call& call, const MemoryWriter& memory, Row observer, std::size_t slot,
                    Scratch& scratch) const;
  void keep_clear(const Call& call, std::vector<SightCandidate>& candidates, RayBatch& rays) const;
  void keep_nearest_clear(const Call& call, Scratch& scratch) const;
  void trace_nearest_first(const Call& call, std::span<SightCandidate> in_view, Scratch& scratch) const;
  void ask_host(const Call& call, std::span<const SightCandidate> candidates) const;
  void remember(const Call& call, const MemoryWriter& memory, std::span<SightCandidate> candidates,
                Scratch& scratch) const;
  void notice_news(const Call& call, const MemoryWriter& memory, const SightCandidate& candidate, Tick when,
                   float reaction) const;
  void refresh(const MemoryWriter& memory, SightCandidate& candidate, Tick when) const;

  const SensesState& state_;
  Tick period_;
  PerWorker<Scratch> scratch_;
};

}  // namespace tumult::senses

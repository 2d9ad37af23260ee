// Looking: each agent in its turn finds what is in view and in line of sight, and brings its memory up to date.
#pragma once

#include <tumult/unstable/updates.hpp>

#include "sight_memory.hpp"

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
  struct Worker {
    std::vector<Row> lookers;
    SightSearch search;
    SightMemory remembering;
    Buffer<Sighting> answered;
  };

  std::span<const Row> find_lookers(const Call& call, const MemoryWriter& memory, std::vector<Row>& rows) const;
  void look_at(const LookContext& look, const MemoryWriter& memory, std::span<const Row> lookers, Worker& worker) const;
  void ask_host(const LookContext& look, std::span<const Sighting> sightings) const;
  void take_answer(const LookContext& look, const MemoryWriter& memory, Row ray, Row observer, Worker& worker) const;

  const SensesState& state_;
  AgentUpdates updates_;
  PerWorker<Worker> workers_;
};

}  // namespace tumult::senses

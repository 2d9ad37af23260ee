// Happenings: each is spread to those within its range, waits for each until it has arrived and been reacted to, and
// then enters their memory.
#pragma once

#include "model.hpp"

namespace senses {

class Hearing {
 public:
  /// Happenings to a call of `spread`, each of which may reach many.
  static constexpr std::uint32_t chunk = 16;

  /// `setup` only reads what is in flight; `post` is given the right to change it.
  Hearing(const Setup& setup, const Setup& post, const Model& model);

  /// Drops happenings whose kind has left the content since the save.
  void restore(const Call& call) const;
  /// Serial. Starts a tick's work.
  void reset();
  /// For a chunk of happenings.
  void spread(const Call& call);
  /// Serial. Queues what is not yet due, and deals what is due out to the chunks of agents.
  void post(const Call& call);
  /// For a chunk of agents.
  void take_in(const Call& call, const Minds& minds);

 private:
  /// A belief on its way to an agent.
  struct Percept {
    Row listener;
    Belief belief;
  };
  /// Those whom one happening may reach, with a ray to each.
  struct Audience {
    std::vector<Neighbours::Entry> near;
    std::vector<Row> rows;
    std::vector<std::uint8_t> in_view;
    Rays rays;
    std::vector<Id> ids;
    std::vector<float> reactions;
    std::vector<RandomWords> luck;

    void reset() {
      rows.clear();
      in_view.clear();
      rays.reset();
    }
  };

  const Kind& kind_of(const Call& call, const Happening& happening) const;
  float earshot(const Kind& kind, const Happening& happening, Row listener) const;
  void expect(const Call& call, const Happening& happening) const;
  void gather(const Call& call, const Kind& kind, const Happening& happening, Audience& audience) const;
  void ask_host(const Call& call, const Kind& kind, const Happening& happening, const Audience& audience) const;
  void collect_answers(const Call& call);
  void make_room(const Call& call, std::size_t wanted);
  void judge(const Call& call, const Happening& happening, Tick happened, std::uint32_t draw, Audience& audience,
             std::vector<Percept>& percepts) const;

  const Model& model_;
  float speed_of_sound_;
  float vagueness_;
  float hidden_vagueness_;
  float asleep_hearing_;
  Table in_flight_;
  Write<Id> listener_;
  Write<Tick> due_tick_;
  BeliefColumns flying_;
  Topic happenings_;
  ChunkLists<Percept> fresh_{chunk};
  ChunkLists<Percept> due_{chunk_rows};
  std::vector<Row> vacant_;
  std::vector<Row> listeners_;
  std::vector<Id> spare_;
  PerWorker<Audience> audience_;
};

}  // namespace senses

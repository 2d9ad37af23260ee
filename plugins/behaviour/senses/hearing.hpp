// Stimuli: each is spread to those within its range, waits for each until it has arrived and been reacted to, and
// then enters their memory.
#pragma once

#include "buffer.hpp"
#include "dins.hpp"
#include "place_habits.hpp"

namespace tumult::senses {

class Hearing {
 public:
  /// Stimuli to a call of `spread`, each of which may reach many.
  static constexpr std::uint32_t chunk = 16;

  Hearing(const Setup& setup, const SensesState& state);

  /// Inherit it to call `post`.
  tumult_scope* post_scope() const { return post_.scope(); }

  /// Drops stimuli whose kind has left the content since the save.
  void restore(const Call& call) const;
  /// Serial. Starts a tick's work.
  void prepare() { dins_.find(state_); }
  /// For a chunk of stimuli.
  void spread(const Call& call);
  /// Serial. Queues what is not yet due, and lists what is due for `take_in`.
  void post(const Call& call);
  /// For a chunk of agents.
  void take_in(const Call& call, const MemoryWriter& memory) const;

 private:
  /// A belief on its way to an agent.
  struct Percept {
    Id listener;
    Belief belief;
  };
  /// How stimuli reach listeners: a message each from `spread` to `post`.
  template <template <class> class Of>
  struct Receptions {
    Of<Id> listener;
    Of<Row> stimulus;
    Of<Tick> due;
    Of<Vec3> at;
    Of<float> radius;
    Of<std::uint16_t> how;

    /// Gives the belief in a stimulus what is particular to one reception of it.
    const Belief& complete(Belief& belief, Row index) const {
      belief.news = due[index];
      belief.at = at[index];
      belief.radius = radius[index];
      belief.how = how[index];
      return belief;
    }
  };
  template <class T>
  using List = std::vector<T>;
  struct ReceptionList : Receptions<List> {
    [[gnu::always_inline]] void add(Id who, Row what, Tick when, const Vec3& where, float within,
                                    std::uint16_t senses) {
      listener.push_back(who);
      stimulus.push_back(what);
      due.push_back(when);
      at.push_back(where);
      radius.push_back(within);
      how.push_back(senses);
    }
    void clear() {
      [](auto&... lists) { (lists.clear(), ...); }(listener, stimulus, due, at, radius, how);
    }
  };
  /// Those whom one stimulus may reach, with a ray to each.
  struct Audience {
    Buffer<Neighbours::Entry> in_range;
    NearestFirst::Frontier frontier;
    std::vector<Row> rows;
    std::vector<std::uint8_t> in_view;
    RayBatch rays;
    std::vector<Id> ids;
    std::vector<float> reactions;
    std::vector<RandomWords> random;
    ReceptionList receptions;

    void reset() {
      rows.clear();
      in_view.clear();
      rays.reset();
    }
  };

  float earshot(const BeliefKind& kind, const Stimulus& stimulus, Row listener) const;
  void find_in_range(const Call& call, Row row, Audience& audience) const;
  float lighting(const Call& call, const BeliefKind& kind, const Stimulus& stimulus) const;
  void consider(const Call& call, const BeliefKind& kind, const Stimulus& stimulus, float lit,
                const Neighbours::Entry& listener, Audience& audience) const;
  void spread_din(const Call& call, const BeliefKind& kind, const Din& din, Audience& audience) const;
  bool reach(const Call& call, const BeliefKind& kind, const Stimulus& stimulus, Row row, Audience& audience) const;
  void send_receptions(const Call& call, Audience& audience) const;
  void ask_host(const Call& call, const BeliefKind& kind, const Stimulus& stimulus, const Audience& audience) const;
  void collect_answers(const Call& call);
  void judge(const Call& call, const Stimulus& stimulus, Tick happened, Row row, Audience& audience) const;
  void queue(const Call& call, Id listener, const Belief& belief);
  void put_in_flight(const Call& call);
  void sort_due_by_chunk();

  const SensesState& state_;
  float speed_of_sound_;
  float vagueness_;
  float hidden_vagueness_;
  float asleep_hearing_;
  Setup post_;
  PlaceHabits place_habits_;
  std::vector<float> strengths_;  ///< For each of this tick's stimuli.
  Table in_flight_;
  Write<Id> listener_;
  BeliefColumns flying_;
  Receptions<Read> received_;
  Topic stimuli_;
  Dins dins_;
  std::vector<Row> vacant_;  ///< Rows of `percepts` that have been delivered in this tick.
  std::vector<Id> spare_;
  Buffer<Percept> later_;
  Buffer<Percept> due_;
  std::vector<Row> due_rows_;
  std::vector<std::pair<Row, const Belief*>> due_order_;  ///< With its listener, by the listener's chunk.
  std::vector<std::uint32_t> due_starts_;                 ///< Where each chunk's begin.
  PerWorker<Audience> audience_;
};

}  // namespace tumult::senses

// Rays for a game to trace between ticks. Each is a row of `sense_queries` from when it is asked until the tick after
// it is answered, so the game may answer at any frame rate.
#pragma once

#include "stimuli.hpp"

namespace tumult::senses {

/// A table with a ray in each row. One that is about a stimulus carries the stimulus.
struct RayColumns {
  static constexpr Symbol sight = symbol("sight");
  static constexpr Symbol sound = symbol("sound");

  /// It leaves `setup` able to read them.
  RayColumns(const Setup& setup, Table rays, Table agents);

  Table table;
  Read<Id> observer;
  StimulusColumns stimulus;
  Read<Symbol> sense;
  Read<Vec3> from;
  Read<Vec3> to;
  Read<std::uint64_t> thing;
  Read<Symbol> thing_table;
  Read<bool> in_view;
  Read<bool> missing;
  Read<Tick> asked;
};

class HostRays {
 public:
  HostRays(const Setup& setup, Table agents);

  /// Inherit it to call what is serial here.
  tumult_scope* scope() const { return setup_.scope(); }

  /// Whether a row of `open` has its answer, or has waited so long that it counts as blocked.
  bool is_over(const Call& call, Row ray) const {
    return answered_[ray] || clear[ray] || call.tick() - open.asked[ray] > patience_;
  }
  /// Serial. Removes those rows. To have had no answer is a fault.
  void close(const Call& call) const;
  /// Serial. Opens this tick's `wanted`. A look that does not fit in the budget becomes due again in `next_look`.
  void ask(const Call& call, const Write<Tick>& next_look);
  void restore(const Call& call, bool asks_host) const;

 private:
  Setup setup_;

 public:
  /// What chunks send. A look's `asked` is the tick when it was due.
  const RayColumns wanted;
  const RayColumns open;
  Read<bool> clear;
  Read<float> loss;

 private:
  Read<bool> answered_;
  Tick patience_;
  std::size_t budget_;
  std::vector<Row> order_;
};

}  // namespace tumult::senses

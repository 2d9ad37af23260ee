// Dins: more stimuli of one kind, in one tick and one neighbourhood, than a memory could hold.
//
// Spreading each to everyone would cost the square of a crowd. So each listener takes the nearest of a din instead.
#pragma once

#include <tumult/unstable/nearest_first.hpp>

#include "state.hpp"

namespace tumult::senses {

struct Din {
  std::vector<Row> stimuli;  ///< Rising. The first stands for them all.
  NearestFirst index;
  float loudest = 0;
  float spread = 0;  ///< Metres from the first to the furthest.
};

class Dins {
 public:
  /// Serial.
  void find(const SensesState& state);
  /// The din that a row of `stimuli` is part of, or null.
  const Din* of(Row stimulus) const {
    return count_ == 0 || din_of_[stimulus] == no_din ? nullptr : &dins_[din_of_[stimulus]];
  }

 private:
  static constexpr std::uint32_t no_din = UINT32_MAX;

  std::vector<std::pair<std::tuple<Symbol, float, float>, Row>> by_square_;
  std::vector<Din> dins_;  ///< Those past `count_` are kept for their memory.
  std::size_t count_ = 0;
  std::vector<Vec3> positions_;
  std::vector<std::uint32_t> din_of_;
};

}  // namespace tumult::senses

// What there is to notice in this tick: where rows are, which sights they count as, and how well they show.
#pragma once

#include <deque>
#include <tumult/neighbours.hpp>

#include "geometry.hpp"
#include "kinds.hpp"
#include "observers.hpp"

namespace senses {

/// One table whose rows can be seen or can hear.
struct Crowd {
  Table table;
  Symbol name = Symbol::none;
  std::uint32_t bits = 0;  ///< Its sights.
  Read<Vec3> position;
  Read<float> visibility;
  Read<std::uint32_t> shows_as;
  Read<float> exposure;
  std::vector<std::pair<std::uint32_t, Program>> conditions;
  Neighbours index;
  std::array<std::uint64_t, 2> indexed{UINT64_MAX, UINT64_MAX};  ///< The changes of `position`, and of the table.
};

class Scene {
 public:
  Scene(const Setup& setup, const Kinds& kinds, const Observers& agents, const Geometry& geometry);
  void connect(const Setup& setup);
  /// Serial. Brings the indexes up to date.
  void refresh();
  /// Throws if rows have come or gone since `refresh`: the rest of a tick's sensing holds their numbers.
  void require_same_rows() const;

  /// The agents come first.
  const std::deque<Crowd>& crowds() const { return crowds_; }
  const Crowd& agents() const { return crowds_.front(); }
  float keenest_hearing() const { return keenest_hearing_; }

 private:
  Crowd& add_crowd(const Setup& setup, Table table, Place place);
  void classify(const Call& call, const Crowd& crowd);

  const Kinds& kinds_;
  const Observers& agents_;
  const Geometry& geometry_;
  std::deque<Crowd> crowds_;
  PerWorker<std::vector<Row>> matching_;
  float keenest_hearing_ = 0;
  std::array<std::uint64_t, 2> hearing_measured_{UINT64_MAX, UINT64_MAX};
};

}  // namespace senses

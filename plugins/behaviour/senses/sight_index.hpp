// The rows of one table that are worth seeing, by position.
//
// Most lie scattered, and a look tests all of them in the squares that it covers. Where they are too thick for that,
// those that count as the same sights make a crowd, which a look searches from the nearest outward until it has seen
// enough. So neither a crowd nor rows that are no sight add much to the cost of a look.
#pragma once

#include <tumult/neighbours.hpp>
#include <tumult/unstable/nearest_first.hpp>

namespace tumult::senses {

class SightIndex {
 public:
  struct Crowd {
    std::uint32_t shows_as = 0;
    NearestFirst tree;
    std::vector<Neighbours::Entry> entries;  ///< In the tree's order, with room to read a whole leaf from any of them.
  };

  SightIndex() = default;
  /// `everyone`, if given, indexes all the table's rows, and is used when most of them are worth seeing.
  SightIndex(Axes axes, const Neighbours* everyone) : everyone_(everyone), own_(axes) {}

  /// `square` and `reach`, that of a usual look, are in metres. At a reach of 0 there are no crowds.
  void build(std::span<const Vec3> positions, std::span<const std::uint32_t> shows_as, float square, float reach);

  /// It may also hold rows that are no sight.
  const Neighbours& scattered() const { return uses_everyone_ ? *everyone_ : own_; }
  std::span<const Crowd> crowds() const { return std::span(crowds_).first(crowd_count_); }

 private:
  void part_crowds(std::span<const std::uint32_t> shows_as, std::uint32_t most_in_a_square);
  void add_crowd(std::uint32_t shows_as, std::span<const Neighbours::Entry> members);

  const Neighbours* everyone_ = nullptr;
  bool uses_everyone_ = false;
  Neighbours own_;
  std::vector<Crowd> crowds_;  ///< Those past `crowd_count_` are kept for their memory.
  std::size_t crowd_count_ = 0;
  std::vector<Neighbours::Entry> loose_;
  std::vector<Neighbours::Entry> packed_;
  std::vector<Vec3> points_;
};

}  // namespace tumult::senses

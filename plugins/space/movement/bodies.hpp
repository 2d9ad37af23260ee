// How the bodies stood at the start of a step, and who is near whom.
#pragma once

#include <tumult/neighbours.hpp>

#include "steering.hpp"

namespace tumult::movement {

struct Bodies {
  explicit Bodies(Axes world) : axes(world), index(world) {}

  Axes axes;
  std::vector<Body> all;
  std::vector<Vec3> positions;
  std::vector<std::uint32_t> numbers;  ///< Each one's number among all the world's bodies, noted or not.
  Neighbours index;                    ///< Its rows are places in these lists.
};

/// Finds the neighbours of a few bodies together. Nearly all that it reads is out of the cache, so each stage asks for
/// the memory that the next will need, and the waits overlap.
class NeighbourSearch {
 public:
  static constexpr std::size_t most_seekers = 32;

  void clear() {
    seeker_count_ = 0;
    runs_.clear();
  }
  /// The first stage. A body with no reach finds nobody.
  void add(const Bodies& bodies, std::uint32_t body, float reach);
  /// The second, for all that were added.
  void sift(const Bodies& bodies);
  /// The third, for each in the order in which they were added. They last until it is next called.
  std::span<const Neighbour> neighbours(const Bodies& bodies, std::size_t seeker);

 private:
  /// A heap of thousands at one point is only sampled, or it would cost their square.
  static constexpr std::size_t most_in_reach = 256;

  struct Seeker {
    std::uint32_t body;
    float reach;
    std::size_t runs_end;
    std::span<const Neighbours::Entry* const> in_reach;
  };

  std::array<Seeker, most_seekers> seekers_{};
  std::size_t seeker_count_ = 0;
  std::vector<std::span<const Neighbours::Entry>> runs_;
  std::array<const Neighbours::Entry*, most_seekers * most_in_reach> in_reach_{};
  std::array<Neighbour, AllowedSteps::most_neighbours> nearest_{};
};

}  // namespace tumult::movement

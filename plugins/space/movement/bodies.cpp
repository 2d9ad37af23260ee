// Finds each body's nearest neighbours.
#include "bodies.hpp"

#include <tumult/unstable/prefetch.hpp>

namespace tumult::movement {
namespace {

constexpr float storey = 1.5F;  ///< Bodies that differ in height by more than this do not meet.

/// The way from one body to another that is at the very same place. Swapping them reverses it.
Planar way_apart(std::uint32_t one, std::uint32_t other) {
  const std::uint64_t bits = scrambled(std::uint64_t{std::min(one, other)} << 32U | std::max(one, other));
  return Planar(signed_share(bits), signed_share(bits >> 16U)).unit() * (one < other ? 1 : -1);
}

}  // namespace

void NeighbourSearch::add(const Bodies& bodies, std::uint32_t body, float reach) {
  if (reach > 0) {
    bodies.index.candidates(bodies.positions[body], reach, [this](std::span<const Neighbours::Entry> run) {
      prefetch(run.data());
      prefetch(run.data() + run.size());
      runs_.push_back(run);
    });
  }
  seekers_[seeker_count_++] = {body, reach, runs_.size(), {}};
}

void NeighbourSearch::sift(const Bodies& bodies) {
  const Axes axes = bodies.axes;
  const Neighbours::Entry** found = in_reach_.data();
  std::size_t run = 0;
  for (Seeker& seeker : std::span(seekers_).first(seeker_count_)) {
    const Planar at(axes.ground(bodies.positions[seeker.body]));
    std::size_t count = 0;
    for (; run < seeker.runs_end; ++run) {
      // Whether an entry is in reach cannot be foreseen, so it is tested without a branch.
      for (const Neighbours::Entry& entry : runs_[run]) {
        if (count == most_in_reach) break;
        const Planar offset = Planar(axes.ground(entry.position)) - at;
        found[count] = &entry;
        count += static_cast<std::size_t>(offset.dot(offset) < seeker.reach * seeker.reach) &
                 static_cast<std::size_t>(entry.row != seeker.body);
      }
    }
    seeker.in_reach = {found, count};
    found += count;
  }
  for (const Neighbours::Entry* entry : std::span(in_reach_.data(), found)) {
    prefetch(&bodies.all[entry->row].rank);
    prefetch(&bodies.all[entry->row].kind);
  }
}

std::span<const Neighbour> NeighbourSearch::neighbours(const Bodies& bodies, std::size_t seeker) {
  const Axes axes = bodies.axes;
  const std::uint32_t own = seekers_[seeker].body;
  const Vec3& centre = bodies.positions[own];
  const float radius = bodies.all[own].radius;
  std::size_t count = 0;
  for (const Neighbours::Entry* entry : seekers_[seeker].in_reach) {
    if (std::abs(axes.height(entry->position) - axes.height(centre)) > storey) continue;
    const Body& body = bodies.all[entry->row];
    const Planar offset = Planar(axes.ground(entry->position)) - Planar(axes.ground(centre));
    const float apart = offset.length();
    const Planar toward =
        apart > 1e-6F ? offset * (1 / apart) : way_apart(bodies.numbers[own], bodies.numbers[entry->row]);
    const Neighbour found{&body, toward, apart, apart - radius - body.radius};
    if (count < nearest_.size()) {
      nearest_[count++] = found;
    } else if (Neighbour& furthest = *std::ranges::max_element(nearest_, {}, &Neighbour::gap);
               found.gap < furthest.gap) {
      furthest = found;
    }
  }
  return {nearest_.data(), count};
}

}  // namespace tumult::movement

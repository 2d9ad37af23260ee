// How one body picks its next step among its neighbours. It knows nothing of tables, paths or walls.
//
// Three rules, each stronger than the one before:
//  1. It veers round those whom it would meet, and keeps right when they are dead ahead.
//  2. It gives way to anyone of higher rank who is pressing on it, and takes on nearly that rank, so that those behind
//     it give way too. This is priority inheritance, as in Okumura's PIBT, and it is what clears a doorway.
//  3. It takes at most half of the gap to each neighbour: Zhou's buffered Voronoi cell. So all bodies can step at once,
//     in any order and on any thread, and no two that were apart ever overlap.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <tumult/columns.hpp>

namespace tumult::movement {

/// A vector along the ground.
struct Planar {
  float x = 0;
  float y = 0;

  Planar() = default;
  Planar(float along_x, float along_y) : x(along_x), y(along_y) {}
  explicit Planar(const Vec2& pair) : x(pair[0]), y(pair[1]) {}
  Vec2 pair() const { return {x, y}; }

  bool operator==(const Planar&) const = default;
  Planar operator+(Planar other) const { return {x + other.x, y + other.y}; }
  Planar operator-(Planar other) const { return {x - other.x, y - other.y}; }
  Planar operator*(float times) const { return {x * times, y * times}; }
  float dot(Planar other) const { return x * other.x + y * other.y; }
  float length() const { return std::sqrt(dot(*this)); }
  Planar turned() const { return {-y, x}; }
  /// Zero stays zero.
  Planar unit() const { return dot(*this) > 0 ? *this * (1 / length()) : *this; }
};

/// What others know of a body: how it stood at the start of the step.
struct Body {
  enum Kind : std::uint32_t { obstacle, resting, moving };

  std::uint64_t rank = 0;
  Planar step;     ///< The last one that it took.
  Planar heading;  ///< The way that it is pressing, as a unit vector; zero if it is not.
  Planar goal;
  float radius = 0;
  Kind kind = obstacle;
};

struct Neighbour {
  const Body* body;
  Planar toward;  ///< A unit vector.
  float apart;    ///< Between the centres.
  float gap;      ///< Between the edges; negative if they overlap.
};

/// A body that is about to step.
struct Mover {
  Planar at;
  Planar goal;
  Planar wanted;  ///< The step that it would take alone.
  float radius = 0;
  float stride = 0;  ///< The longest that it may take.
  float left = 0;    ///< Metres to the end of its leg.
  std::uint64_t rank = 0;
};

struct Intent {
  Planar step;
  Planar heading;
  std::uint64_t rank = 0;
  bool is_set_back = false;  ///< It gives way to someone who is bound elsewhere.
};

// A rank has these fields, from the highest bits down:
//   32  the age of a walk;
//   16  a number that tells walks of one age apart;
//    4  how many more times the two above may be passed on to a companion, so that a stream of walkers ends;
//    8  a number that tells companions apart;
//    4  how many more neighbours may inherit it by being pressed, so that a stale one dies out.
inline constexpr std::uint64_t rank_hops = 0xf;
inline constexpr std::uint64_t rank_of_companion = 0xff0;
inline constexpr std::uint64_t rank_shares = 0xf000;

/// How large a gap a body looks across for those whom it may meet, and how small a one counts as touching, in metres.
inline constexpr float looks_across = 1.4F;
inline constexpr float touching = 0.1F;

/// The finalizer of SplitMix64.
inline std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ bits >> 30U) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27U) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31U;
}

/// From -1 to 1, and never 0.
inline float signed_share(std::uint64_t bits) { return (static_cast<float>(bits & 0xffffU) - 32767.5F) / 32768; }

inline bool share_a_goal(Planar one, Planar other, float radii) {
  return (one - other).dot(one - other) < radii * radii;
}

/// Whoever got there first keeps the place, and those who are bound for it gather round.
inline bool keeps_its_place(Planar at, Planar own_goal, Planar wanted, float radii) {
  return share_a_goal(wanted, own_goal, radii) || share_a_goal(wanted, at, radii);
}

/// Rule 1.
inline Planar veer(const Mover& mover, std::span<const Neighbour> neighbours) {
  const Planar ahead = mover.wanted.unit();
  const Planar right = ahead.turned();
  float swerve = 0;
  for (const Neighbour& other : neighbours) {
    if (other.gap > mover.left || other.gap >= looks_across || other.toward.dot(ahead) <= 0) continue;
    if (share_a_goal(other.body->goal, mover.goal, other.apart - other.gap) && other.body->kind == Body::moving)
      continue;
    const Planar closing = mover.wanted - other.body->step;
    const float speed = closing.length();
    if (other.toward.dot(closing) <= 0.1F * mover.stride) continue;
    // How far to its right the other will pass, if both go on as they are.
    const float miss = other.apart * other.toward.dot(closing.turned()) / speed;
    const float room = 1.25F * (other.apart - other.gap);
    if (std::abs(miss) >= room) continue;
    const float urgency = (1 - std::abs(miss) / room) * (1 - std::max(other.gap, 0.0F) / looks_across);
    swerve += (miss > 0.1F * room ? -urgency : urgency) * closing.dot(ahead) / speed;
  }
  if (swerve == 0) return mover.wanted;
  return (ahead + right * std::clamp(1.5F * swerve, -1.0F, 1.0F)).unit() * mover.wanted.length();
}

/// The rank that the mover has from now on. Those who go the same way side by side share the best that they have, so
/// that one crowd streams through a doorway while the other waits, which is far quicker than taking turns.
inline std::uint64_t rank_in_company(const Mover& mover, std::span<const Neighbour> neighbours) {
  std::uint64_t rank = mover.rank;
  for (const Neighbour& other : neighbours) {
    const Body& body = *other.body;
    if ((body.rank & rank_hops) != rank_hops || (body.rank & rank_shares) == 0 || other.gap > looks_across / 2)
      continue;
    // In a jam anyone may be heading any way for a moment, so their goals must lie the same way too.
    const Planar its_way = (body.goal - mover.at - other.toward * other.apart).unit();
    if (body.heading.dot(mover.wanted) <= 0 || its_way.dot((mover.goal - mover.at).unit()) < 0.5F) continue;
    rank = std::max(rank, ((body.rank & ~rank_of_companion) - 0x1000) | (mover.rank & rank_of_companion));
  }
  return rank;
}

/// The neighbour of highest rank who outranks the mover and whose way it blocks, or null.
inline const Neighbour* find_presser(const Mover& mover, std::span<const Neighbour> neighbours) {
  const Neighbour* presser = nullptr;
  for (const Neighbour& other : neighbours) {
    const Body& body = *other.body;
    const float radii = other.apart - other.gap;
    if (body.rank <= (presser != nullptr ? presser->body->rank : mover.rank) || (body.rank & rank_hops) == 0) continue;
    if (other.gap > touching + mover.stride || body.heading.dot(other.toward) > -0.05F) continue;
    if (other.apart * std::abs(body.heading.turned().dot(other.toward)) >= radii) continue;
    const bool is_resting = mover.rank == 0;
    if (is_resting && keeps_its_place(mover.at, mover.goal, body.goal, radii)) continue;
    presser = &other;
  }
  return presser;
}

/// Rule 2, and stepping out of any overlap that spawning or teleporting made.
inline Intent intend(const Mover& mover, std::span<const Neighbour> neighbours) {
  Intent intent{mover.wanted, {}, mover.rank};
  if (const Neighbour* presser = find_presser(mover, neighbours)) {
    const Planar away = presser->toward * -1;
    const Planar aside = presser->body->heading.turned();
    intent.rank = presser->body->rank - 1;
    if (intent.step.dot(away) < 0.3F * mover.stride) {
      intent.step = (away + aside * (aside.dot(away) > 0 ? 0.7F : -0.7F)).unit() * mover.stride;
      intent.is_set_back = !share_a_goal(presser->body->goal, mover.goal, presser->apart - presser->gap);
    }
  }
  intent.heading = intent.step.unit();
  for (const Neighbour& other : neighbours) {
    if (other.gap < -0.001F) intent.step = intent.step + other.toward * (0.6F * other.gap - 0.001F);
  }
  if (intent.step.dot(intent.step) > mover.stride * mover.stride) intent.step = intent.step.unit() * mover.stride;
  return intent;
}

/// Rule 3: the steps that go no further than `most` along `normal`, for each limit. Standing still is always one.
class AllowedSteps {
 public:
  static constexpr std::size_t most_neighbours = 24;

  AllowedSteps(const Mover& mover, std::span<const Neighbour> neighbours) {
    // Those who are heaped on each other must be free to get out of the heap, and to shift those who stand round it.
    const auto is_heaped = [&](const Neighbour& other) { return other.gap < -0.02F * mover.radius; };
    const bool is_in_a_heap = std::ranges::any_of(neighbours, is_heaped);
    for (const Neighbour& other : neighbours) {
      if (other.gap > 2 * mover.stride || is_heaped(other) || (is_in_a_heap && other.body->kind == Body::resting))
        continue;
      limit(other.toward, std::max(other.gap, 0.0F) / 2);
    }
  }

  /// There is room for one more than the neighbours'.
  void limit(Planar normal, float most) { limits_[count_++] = {normal.x, normal.y, most}; }

  /// The allowed step nearest to the one wanted. If a limit rules out the best so far, the new best lies on its edge.
  Planar nearest_to(Planar wanted) const {
    Planar best = wanted;
    for (std::size_t index = 0; index < count_; ++index) {
      const Limit& edge = limits_[index];
      if (edge.normal().dot(best) <= edge.most) continue;
      const Planar foot = edge.normal() * edge.most;
      const Planar along = edge.normal().turned();
      float share = wanted.dot(along);
      for (const Limit& earlier : std::span(limits_).first(index)) {
        const float rate = earlier.normal().dot(along);
        const float room = earlier.most - earlier.normal().dot(foot);
        if (rate * share > room && std::abs(rate) > 1e-6F) share = room / rate;
      }
      best = foot + along * share;
    }
    return shortened(best);
  }

  /// The longest allowed step in the same direction. It mends what rounding or a wall has done to a step.
  Planar shortened(Planar step) const {
    for (const Limit& edge : std::span(limits_).first(count_)) {
      if (const float taken = edge.normal().dot(step); taken > edge.most + 1e-5F) step = step * (edge.most / taken);
    }
    return step;
  }

 private:
  struct Limit {
    float x;
    float y;
    float most;
    Planar normal() const { return {x, y}; }
  };

  std::array<Limit, most_neighbours + 1> limits_;
  std::size_t count_ = 0;
};

}  // namespace tumult::movement

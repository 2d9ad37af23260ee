// The leaves GoTo, Follow, Wander, Flee and Patrol.
#include "leaves.hpp"

namespace tumult::movement {
namespace {

/// A position in the ring between two distances from a centre.
Vec3 somewhere_around(Dice& dice, const Vec3& centre, double nearest, double furthest) {
  const double angle = 2 * math::pi * dice.uniform();
  const double metres = std::sqrt(dice.between(nearest * nearest, furthest * furthest));
  return {centre[0] + static_cast<float>(metres * math::cos(angle)),
          centre[1] + static_cast<float>(metres * math::sin(angle)), centre[2]};
}

/// Walks to something that may move.
class PursuingLeaf : public WalkingLeaf {
 public:
  struct Memory {
    Trip trip;
    Vec3 aim;
  };

  PursuingLeaf(Setup& setup, const Use& use, const Walks& walks)
      : WalkingLeaf(setup, use, walks), target_(setup, use), within_(use.port("within")) {}

  void halt(Call&, Row row, Memory& memory) const { walks_.stop(row, memory.trip.ticket); }

 protected:
  Status aim(Row row, Memory& memory, const Vec3* at) const {
    if (at == nullptr) {
      walks_.stop(row, memory.trip.ticket);
      return Status::failure;
    }
    memory.aim = *at;
    return go(row, memory.trip, *at, static_cast<float>(within_.number(row)));
  }

  // The further off a target is, the further it may stray before a new path is worth finding.
  Status keep_up(Row row, Memory& memory) const {
    const Vec3* at = target_.of(row);
    const bool strayed = at == nullptr || 16 * distance_squared(*at, memory.aim) > distance_squared(*at, position(row));
    return strayed ? aim(row, memory, at) : Status::running;
  }

  Target target_;

 private:
  Port within_;
};

class GoTo : public PursuingLeaf {
 public:
  static constexpr std::array ports{
      PortSpec{"place", TUMULT_PORT_TEXT, "A point, a door, or anywhere in an area", optional},
      target_port,
      PortSpec{"x", TUMULT_PORT_NUMBER, "With y, a position in metres", optional},
      PortSpec{"y", TUMULT_PORT_NUMBER, "With x, a position in metres", optional},
      PortSpec{"within", TUMULT_PORT_NUMBER, "How near is near enough, in metres", "0"},
      pace_port};

  GoTo(Setup& setup, const Use& use, const Walks& walks)
      : PursuingLeaf(setup, use, walks), place_(use.port("place")), x_(use.port("x")), y_(use.port("y")) {
    expect_place(setup, place_);
    const int ways = (place_ ? 1 : 0) + (use.port("target") ? 1 : 0) + (x_ ? 1 : 0);
    if (ways != 1 || !x_ != !y_) setup.error(use.place(), "GoTo takes one of `place`, `target`, or `x` with `y`");
  }

  Status start(Call& call, Row row, Memory& memory) const {
    if (target_) return aim(row, memory, target_.of(row));
    Vec3 to{static_cast<float>(x_.number(row)), static_cast<float>(y_.number(row)), position(row)[2]};
    if (place_) {
      const auto found = place(call, row, place_);
      if (!found) return Status::failure;
      to = map_.somewhere_in(*found, dice(call, row).word());
    }
    return aim(row, memory, &to);
  }

  Status tick(Call&, Row row, Memory& memory) const {
    const Status walk = status(row, memory.trip);
    return walk == Status::running && target_ ? keep_up(row, memory) : walk;
  }

 private:
  Port place_;
  Port x_;
  Port y_;
};

class Follow : public PursuingLeaf {
 public:
  static constexpr std::array ports{
      target_port, PortSpec{"within", TUMULT_PORT_NUMBER, "How near to stay, in metres", "1.5"}, pace_port};

  Follow(Setup& setup, const Use& use, const Walks& walks) : PursuingLeaf(setup, use, walks) {
    if (!use.port("target")) setup.error(use.place(), "Follow needs a `target`");
  }

  Status start(Call&, Row row, Memory& memory) const { return aim(row, memory, target_.of(row)); }
  Status tick(Call&, Row row, Memory& memory) const {
    return status(row, memory.trip) == Status::failure ? Status::failure : keep_up(row, memory);
  }
};

/// Makes one trip to somewhere of its own choosing, and pauses there.
class RoamingLeaf : public WalkingLeaf {
 public:
  using Memory = Trip;

  RoamingLeaf(Setup& setup, const Use& use, const Walks& walks)
      : WalkingLeaf(setup, use, walks), pause_(use.port("pause")) {}

  Status tick(Call& call, Row row, Trip& trip) const { return status_after(call, row, trip, pause_); }
  void halt(Call&, Row row, Trip& trip) const { walks_.stop(row, trip.ticket); }

 private:
  Port pause_;
};

class Wander : public RoamingLeaf {
 public:
  static constexpr std::array ports{
      PortSpec{"area", TUMULT_PORT_TEXT, "The area to stay in, or to go back to", optional},
      PortSpec{"radius", TUMULT_PORT_NUMBER, "How far to go, in metres; by default all the area, or else 10", optional},
      pace_port, pause_port};

  Wander(Setup& setup, const Use& use, const Walks& walks)
      : RoamingLeaf(setup, use, walks), area_(use.port("area")), radius_(use.port("radius")) {
    expect_place(setup, area_);
  }

  Status start(Call& call, Row row, Trip& trip) const {
    constexpr int tries = 16;
    Dice luck = dice(call, row);
    const auto area = place(call, row, area_);
    const auto suits = [&](const Vec3& to) {
      float outside = 0;
      if (area) map_.distance_to(*area, {&to, 1}, &outside);
      return outside == 0 && reachable(call, row, to);
    };
    // Later tries look nearer, so that someone in a small room finds somewhere too.
    double radius = radius_ ? radius_.number(row) : 10;
    for (int attempt = 0; attempt < tries && (radius_ || !area); ++attempt) {
      if (attempt >= tries / 2) radius /= 2;
      if (const Vec3 to = somewhere_around(luck, position(row), 0, radius); suits(to)) return go(row, trip, to);
    }
    for (int attempt = 0; attempt < tries && area; ++attempt) {
      if (const Vec3 to = map_.somewhere_in(*area, luck.word()); suits(to)) return go(row, trip, to);
    }
    return Status::failure;
  }

 private:
  Port area_;
  Port radius_;
};

class Flee : public RoamingLeaf {
 public:
  static constexpr std::array ports{target_port,
                                    PortSpec{"distance", TUMULT_PORT_NUMBER, "How far to go at most, in metres", "15"},
                                    pace_port, pause_port};

  Flee(Setup& setup, const Use& use, const Walks& walks)
      : RoamingLeaf(setup, use, walks), threat_(setup, use), distance_(use.port("distance")) {
    if (!use.port("target")) setup.error(use.place(), "Flee needs a `target` to flee from");
  }

  Status start(Call& call, Row row, Trip& trip) const {
    constexpr int tries = 32;
    const Vec3* threat = threat_.of(row);
    if (threat == nullptr) return Status::failure;
    Dice luck = dice(call, row);
    std::optional<Vec3> best;
    float safest = distance(position(row), *threat);
    for (int attempt = 0; attempt < tries; ++attempt) {
      const double furthest = distance_.number(row) * (tries - attempt) / tries;
      const Vec3 to = somewhere_around(luck, position(row), furthest * 0.8, furthest);
      const float safety = distance(to, *threat);
      // A refuge that the threat is nearer to is on its far side.
      if (safety <= safest || safety < distance(to, position(row)) || !reachable(call, row, to)) continue;
      best = to;
      safest = safety;
    }
    return best ? go(row, trip, *best) : Status::failure;
  }

 private:
  Target threat_;
  Port distance_;
};

/// Its place on the route is in columns, which outlast a halt: after an interruption it carries on, not back.
class Patrol : public WalkingLeaf {
 public:
  struct Memory {
    Trip trip;
    std::uint32_t stops_left;
  };
  static constexpr std::array ports{PortSpec{"route", TUMULT_PORT_TEXT, "A route on the map", required}, pace_port,
                                    pause_port};

  Patrol(Setup& setup, const Use& use, const Walks& walks)
      : WalkingLeaf(setup, use, walks), route_(use.port("route")), pause_(use.port("pause")) {
    if (!map_) {
      setup.error(route_.place(), "routes are on a map, and the scenario has none");
    } else if (route_.column() == nullptr && stops(route_.symbol(0)).empty()) {
      setup.unknown(route_.place(), "route", route_.text(), map_.routes(), &tumult_map_route::name);
    }
  }

  Status start(Call& call, Row row, Memory& memory) const {
    const Symbol name = route_.symbol(row);
    const auto route = stops(name);
    if (name == Symbol::none) return Status::failure;
    if (route.empty()) throw Error(route_.place(), join("there is no route ", backquoted(call.text(name))));
    if (std::exchange(walks_.patrol_route[row], name) != name) {
      const auto nearer = [&](const Vec3& a, const Vec3& b) {
        return distance_squared(a, position(row)) < distance_squared(b, position(row));
      };
      walks_.patrol_stop[row] =
          static_cast<std::uint32_t>(std::min_element(route.begin(), route.end(), nearer) - route.begin());
    }
    memory.stops_left = static_cast<std::uint32_t>(route.size());
    return head_on(call, row, memory) ? Status::running : Status::failure;
  }

  Status tick(Call& call, Row row, Memory& memory) const {
    const Status walk = status_after(call, row, memory.trip, pause_);
    if (walk == Status::running) return walk;
    if (walks_.progress(row, memory.trip.ticket) == Progress::stopped) return Status::failure;
    ++walks_.patrol_stop[row];
    --memory.stops_left;
    return head_on(call, row, memory) ? Status::running : Status::success;
  }

  void halt(Call&, Row row, Memory& memory) const {
    if (walks_.progress(row, memory.trip.ticket) == Progress::arrived) ++walks_.patrol_stop[row];
    walks_.stop(row, memory.trip.ticket);
  }

 private:
  std::span<const Vec3> stops(Symbol name) const {
    for (const tumult_map_route& route : map_.routes()) {
      if (Symbol{route.symbol} == name) return {reinterpret_cast<const Vec3*>(route.stops), route.stop_count};
    }
    return {};
  }

  // Sets out for the next stop of this round that can be reached, if there is one.
  bool head_on(const Call& call, Row row, Memory& memory) const {
    const auto route = stops(walks_.patrol_route[row]);
    memory.stops_left = std::min(memory.stops_left, static_cast<std::uint32_t>(route.size()));
    for (; memory.stops_left > 0; --memory.stops_left, ++walks_.patrol_stop[row]) {
      const Vec3& stop = route[walks_.patrol_stop[row] %= route.size()];
      if (!reachable(call, row, stop)) continue;
      go(row, memory.trip, stop);
      return true;
    }
    return false;
  }

  Port route_;
  Port pause_;
};

}  // namespace

void add_leaves(const Setup& setup, const Walks& walks) {
  const Setup own = setup.part();
  provide_behaviour<GoTo>(own, "GoTo", "Walks to a place, a position or a target", walks);
  provide_behaviour<Follow>(own, "Follow", "Stays near a target until it is gone or out of reach", walks);
  provide_behaviour<Wander>(own, "Wander", "Strolls to somewhere picked at random", walks);
  provide_behaviour<Flee>(own, "Flee", "Runs from a target, and fails if cornered", walks);
  provide_behaviour<Patrol>(own, "Patrol", "Walks once round a route", walks);
}

}  // namespace tumult::movement

// The leaves GoTo, Follow, Wander and Patrol.
#include "leaves.hpp"

#include <unordered_map>

namespace tumult::movement {
namespace {

/// The position that lies so many metres along the ground from a centre, at an angle given in whole turns.
Vec3 offset_from(const Axes& axes, const Vec3& centre, double turns, double metres) {
  const Vec2 ground = axes.ground(centre);
  const double angle = 2 * math::pi * turns;
  return axes.position({ground[0] + static_cast<float>(metres * math::cos(angle)),
                        ground[1] + static_cast<float>(metres * math::sin(angle))},
                       axes.height(centre));
}

/// Walks to something that may move.
template <class OwnTrip>
class PursuingLeaf : public WalkingLeaf {
 public:
  struct Memory {
    OwnTrip trip;
    Vec3 aim;

    void name_fields(MemoryFields& fields) const { trip.name_fields(fields.add("aim", aim)); }
  };

  PursuingLeaf(Setup& setup, const Use& use, const Walks& walks)
      : WalkingLeaf(setup, use, walks), target_(setup, use), within_(use.port("within")) {}

  void halt(Call&, Row row, Memory& memory) const { walks_.stop(row, memory.trip.ticket); }

 protected:
  Status aim(const Call& call, Row row, Memory& memory, const Vec3* at, Goal goal = {}) const {
    if (at == nullptr) {
      walks_.stop(row, memory.trip.ticket);
      return Status::failure;
    }
    memory.aim = *at;
    return go(call, row, memory.trip, *at, static_cast<float>(within_.number(row)), goal);
  }

  // The further off a target is, the further it may stray before a new path is worth finding.
  Status keep_up(const Call& call, Row row, Memory& memory) const {
    const Vec3* at = target_.of(row);
    const bool strayed = at == nullptr || 16 * distance_squared(*at, memory.aim) > distance_squared(*at, position(row));
    return strayed ? aim(call, row, memory, at) : Status::running;
  }

  // A walk leads to where the target was. It may have gone a little way since, or it could never be caught.
  Status on_arriving(const Call& call, Row row, Memory& memory) const {
    const Vec3* at = target_.of(row);
    if (at == nullptr) return Status::failure;
    const float stride = walks_.speed[row] * walks_.pace[row] * static_cast<float>(call.dt());
    const bool is_near = distance(*at, memory.aim) <= stride || distance(*at, position(row)) <= within_.number(row);
    return is_near ? Status::success : aim(call, row, memory, at);
  }

  Target target_;

 private:
  Port within_;
};

class GoTo : public PursuingLeaf<WalkingLeaf::Trip> {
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
    if (target_) return aim(call, row, memory, target_.of(row));
    if (place_) return aim_at_place(call, row, memory);
    const Vec2 given{static_cast<float>(x_.number(row)), static_cast<float>(y_.number(row))};
    const Vec3 to = axes_.position(given, axes_.height(position(row)));
    return aim(call, row, memory, &to);
  }

  Status tick(Call& call, Row row, Memory& memory) const {
    const Status walk = status(call, row, memory.trip);
    if (!target_ || walk == Status::failure) return walk;
    return walk == Status::running ? keep_up(call, row, memory) : on_arriving(call, row, memory);
  }

 private:
  // If it finds no point in reach, the walk fails and says why.
  Status aim_at_place(const Call& call, Row row, Memory& memory) const {
    const std::uint32_t found = place(call, row, place_);
    if (found == TUMULT_NO_PLACE) return Status::failure;
    const Vec3 to = somewhere_in_reach(call, level_, found, position(row), dice(call, row));
    return aim(call, row, memory, &to, {Goal::anywhere_in_place, place_.symbol(row)});
  }

  Port place_;
  Port x_;
  Port y_;
};

struct FollowTrip {
  Ticket ticket;
  float nearest;  ///< The least metres that it has stood from its destination since it was last displaced, or 0.

  void name_fields(MemoryFields& fields) const { fields.add("ticket", ticket).add("nearest", nearest); }
};

class Follow : public PursuingLeaf<FollowTrip> {
 public:
  static constexpr std::array ports{
      target_port, PortSpec{"within", TUMULT_PORT_NUMBER, "How near to stay, in metres", "1.5"}, pace_port};

  Follow(Setup& setup, const Use& use, const Walks& walks) : PursuingLeaf(setup, use, walks) {
    if (!use.port("target")) setup.error(use.place(), "Follow needs a `target`");
  }

  Status start(Call& call, Row row, Memory& memory) const { return aim(call, row, memory, target_.of(row)); }
  Status tick(Call& call, Row row, Memory& memory) const {
    if (status(call, row, memory.trip) == Status::failure || keep_up(call, row, memory) == Status::failure)
      return Status::failure;
    return walks_.progress(row, memory.trip.ticket) == Progress::arrived ? stay_near(call, row, memory)
                                                                         : Status::running;
  }

 private:
  // One who has arrived and is then moved away walks back. A crowd may end a walk short of `within`, so it sets out
  // again only from further off than the nearest that it has stood since its last try.
  Status stay_near(const Call& call, Row row, Memory& memory) const {
    constexpr float longest_nudge = 0.5;  // In metres.
    const float nearest = memory.trip.nearest;
    const float gap = distance(position(row), walks_.destination[row]);
    const bool is_displaced = gap > std::max(nearest, walks_.within[row]) + longest_nudge;
    const Status walk = is_displaced ? aim(call, row, memory, target_.of(row)) : Status::running;
    if (is_displaced || gap < nearest) memory.trip.nearest = gap;
    return walk;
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
    Dice draws = dice(call, row);
    const std::uint32_t area = place(call, row, area_);
    const bool has_area = area != TUMULT_NO_PLACE;
    if (!has_area && area_.symbol(row) != Symbol::none) return Status::failure;
    const Goal goal = has_area ? Goal{Goal::anywhere_in_place, area_.symbol(row)} : Goal{};
    const auto suits = [&](const Vec3& to) {
      return (!has_area || level_.distance_to(area, to) == 0) && reachable(call, row, to);
    };
    // Later tries look nearer, so that someone in a small room finds somewhere too.
    double radius = radius_ ? radius_.number(row) : 10;
    for (int attempt = 0; attempt < tries && (radius_ || !has_area); ++attempt) {
      if (attempt >= tries / 2) radius /= 2;
      const double turns = draws.uniform();
      const Vec3 to = offset_from(axes_, position(row), turns, std::sqrt(draws.between(0, radius * radius)));
      if (suits(to)) return go(call, row, trip, to, 0, goal);
    }
    for (int attempt = 0; attempt < tries && has_area; ++attempt) {
      if (const Vec3 to = level_.somewhere_in(area, draws.word()); suits(to)) return go(call, row, trip, to, 0, goal);
    }
    return Status::failure;
  }

 private:
  Port area_;
  Port radius_;
};

/// Its place on the route is in columns, which outlast a halt: after an interruption it carries on, not back.
class Patrol : public WalkingLeaf {
 public:
  struct Memory {
    Trip trip;
    std::uint32_t stops_left;  ///< With `reached_none` until it has reached one.

    void name_fields(MemoryFields& fields) const { trip.name_fields(fields.add("stops_left", stops_left)); }
  };
  static constexpr std::array ports{PortSpec{"route", TUMULT_PORT_TEXT, "A route of the level", required}, pace_port,
                                    pause_port};

  Patrol(Setup& setup, const Use& use, const Walks& walks)
      : WalkingLeaf(setup, use, walks), route_(use.port("route")), pause_(use.port("pause")) {
    for (const tumult_route& route : level_.routes()) {
      routes_[symbol(route.name)] = {reinterpret_cast<const Vec3*>(route.stops), route.stop_count};
    }
    if (!level_) {
      setup.error(route_.place(), "routes need a level: load the plugin `map` or `navmesh`");
    } else if (route_.column() == nullptr && stops(route_.symbol(0)).empty()) {
      setup.unknown(route_.place(), "route", route_.text(), level_.routes(), &tumult_route::name);
    }
  }

  Status start(Call& call, Row row, Memory& memory) const {
    const Symbol name = route_.symbol(row);
    const auto route = stops(name);
    if (name == Symbol::none) return Status::failure;
    if (route.empty()) return fault(call, row, route_.place(), join("there is no route ", backquoted(call.text(name))));
    if (std::exchange(walks_.patrol_route[row], name) != name) {
      const auto nearer = [&](const Vec3& a, const Vec3& b) {
        return distance_squared(a, position(row)) < distance_squared(b, position(row));
      };
      walks_.patrol_stop[row] =
          static_cast<std::uint32_t>(std::min_element(route.begin(), route.end(), nearer) - route.begin());
    }
    memory.stops_left = static_cast<std::uint32_t>(route.size()) | reached_none;
    const Status status = head_on(call, row, memory);
    if (status == Status::failure)
      walks_.tell_of_no_way(call, level_, row, route[walks_.patrol_stop[row] % route.size()]);
    return status;
  }

  Status tick(Call& call, Row row, Memory& memory) const {
    const Status walk = status_after(call, row, memory.trip, pause_);
    if (walk == Status::running) return walk;
    if (walks_.progress(row, memory.trip.ticket) == Progress::stopped) return Status::failure;
    walks_.goal[row] = Goal::position;  // It has done with this stop, whatever a patch makes of it.
    ++walks_.patrol_stop[row];
    --memory.stops_left;
    if (walk == Status::success) memory.stops_left &= ~reached_none;
    return head_on(call, row, memory);
  }

  void halt(Call&, Row row, Memory& memory) const {
    if (walks_.progress(row, memory.trip.ticket) == Progress::arrived) ++walks_.patrol_stop[row];
    walks_.stop(row, memory.trip.ticket);
  }

 private:
  static constexpr std::uint32_t reached_none = 1U << 31U;

  std::span<const Vec3> stops(Symbol name) const {
    const auto found = routes_.find(name);
    return found != routes_.end() ? found->second : std::span<const Vec3>();
  }

  // Sets out for the next stop of this round that can be reached, or ends the round.
  Status head_on(const Call& call, Row row, Memory& memory) const {
    const auto route = stops(walks_.patrol_route[row]);
    const std::uint32_t none = memory.stops_left & reached_none;
    auto left = std::min(memory.stops_left & ~reached_none, static_cast<std::uint32_t>(route.size()));
    for (; left > 0; --left, ++walks_.patrol_stop[row]) {
      const Vec3& stop = route[walks_.patrol_stop[row] %= route.size()];
      memory.stops_left = left | none;
      if (reachable(call, row, stop)) return go(call, row, memory.trip, stop, 0, {Goal::stop_of_route});
    }
    return success_if(none == 0);
  }

  std::unordered_map<Symbol, std::span<const Vec3>> routes_;
  Port route_;
  Port pause_;
};

}  // namespace

void add_leaves(const Setup& setup, const Walks& walks) {
  const Setup own = setup.part();
  provide_behaviour<GoTo>(own, "GoTo", "Walks to a place, a position or a target", walks);
  provide_behaviour<Follow>(own, "Follow", "Stays near a target until it is gone or out of reach", walks);
  provide_behaviour<Wander>(own, "Wander", "Strolls to somewhere picked at random", walks);
  add_flee(own, walks);
  provide_behaviour<Patrol>(own, "Patrol", "Walks once round a route", walks);
}

}  // namespace tumult::movement

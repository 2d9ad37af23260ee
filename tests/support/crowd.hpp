// A world in which agents are each sent on one trip, and watched on the way.
#pragma once

#include <tumult/services/movement.h>

#include <functional>
#include <tumult/testing.hpp>
#include <tumult/vectors.hpp>

namespace support {

class Crowd : public tumult::testing::Stage {
 public:
  /// One whose ends are the same stands still.
  struct Trip {
    tumult::Vec3 from{};
    tumult::Vec3 to{};
  };

  /// `level` goes inside `plugins`.
  Crowd(const std::string& level, const std::vector<Trip>& trips, const std::string& tick = "100ms",
        double radius = 0.3)
      : Stage(tumult::join("{tick: ", tick, ", plugins: {movement: {radius: ", tumult::Json().value(radius).text(),
                           "}, ", level, "}}")) {
    for (const Trip& trip : trips) {
      spawn("agents", tumult::join(R"({"position":)", tumult::Json().list(trip.from).text(), "}"));
      if (trip.to != trip.from) send(table("agents").rows() - 1, trip.to);
    }
  }

  void send(tumult::Row row, const tumult::Vec3& to) const {
    call("movement.go", tumult::join(R"({"agent":)", tumult::Json().value(id(row)).text(), R"(,"to":)",
                                     tumult::Json().list(to).text(), "}"));
  }
  tumult::Id id(tumult::Row row) const { return table("agents").id(row); }
  tumult::Vec3 position(tumult::Row row) const { return column<tumult::Vec3>("agents", "position")[row]; }
  std::vector<tumult::Vec3> positions() const {
    const auto all = column<tumult::Vec3>("agents", "position").all();
    return {all.begin(), all.end()};
  }
  int state(tumult::Row row) const { return column<std::uint8_t>("agents", "walk").read()[row]; }

  void run(double seconds) {
    for (const double end = time() + seconds - 1e-6; time() < end;) watch_a_tick();
  }
  /// Runs until every walk has ended, and says whether all arrived in time.
  bool all_arrive(double seconds) {
    const auto count = [&](int wanted) {
      const auto states = column<std::uint8_t>("agents", "walk").read().all();
      return std::count(states.begin(), states.end(), wanted);
    };
    const auto has_ended = [&] {
      return count(TUMULT_WALK_ARRIVED) + count(TUMULT_WALK_STOPPED) == table("agents").rows();
    };
    for (const double end = time() + seconds; time() < end && !has_ended();) watch_a_tick();
    return has_ended();
  }

  float closest = 1e9;  ///< The least distance between any two, after any tick.
  std::function<void(const tumult::Vec3&)> check = [](const tumult::Vec3&) {};

 private:
  void watch_a_tick() {
    step();
    const std::vector<tumult::Vec3> all = positions();
    for (std::size_t one = 0; one < all.size(); ++one) {
      check(all[one]);
      for (std::size_t other = 0; other < one; ++other)
        closest = std::min(closest, tumult::distance(all[one], all[other]));
    }
  }
};

}  // namespace support

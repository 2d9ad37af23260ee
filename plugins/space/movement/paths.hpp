// Each walker's path: the waypoints that it remembers, and the straight leg that it is on.
//
// Nobody passes through a wall, because a leg is only ever one that the level gave from where the walker stood. If
// anything else moves it, or the door ahead is locked, or the ground changes, it asks again.
#pragma once

#include <optional>
#include <tumult/services/navigation.hpp>
#include <tumult/unstable/covered_cells.hpp>
#include <tumult/unstable/prefetch.hpp>

#include "doorways.hpp"
#include "long_paths.hpp"

namespace tumult::movement {

/// A hint that these rows, which are in order, will soon be used. A step uses more columns than a processor can follow.
template <class... Columns>
void prefetch_cells(std::span<const Row> rows, const Columns&... columns) {
  if (rows.empty()) return;
  const std::size_t spanned = rows.back() - rows.front() + 1;
  const auto fetch = [&](const auto cells) {
    if (spanned <= 4 * rows.size()) return prefetch_all(cells.subspan(rows.front(), spanned));
    for (const Row row : rows) prefetch(&cells[row]);
  };
  (fetch(columns.all()), ...);
}

class Paths {
 public:
  /// `setup` gets the access that the functions below need for a system's own rows.
  Paths(const Setup& setup, const Walks& walks);
  /// Finds the level.
  void link(const Setup& setup);
  void start(const Call& call) const;
  void restore(const Call& call) const;
  /// Serial. If the ground has changed in play, has walkers check their paths.
  void follow_ground(const Call& call);
  Read<std::uint64_t> planned_on() const { return planned_on_; }

  /// Finds paths from where these agents stand. Each is then under way, or has no way, or is over the budget and is
  /// still unplanned. During `set_out()` they may walk any distance along them.
  template <class SetOut>
  void plan(const Call& call, std::span<const Row> rows, const SetOut& set_out) {
    if (rows.empty()) return;
    find_paths(call, rows);
    set_out();
    long_paths.send(call);
  }
  void plan(const Call& call, std::span<const Row> rows) {
    plan(call, rows, [] {});
  }
  /// Ends a walk that cannot go on.
  void give_up(const Call& call, Row row) const;

  /// A hint that these agents are about to step.
  void expect(std::span<const Row> rows) const {
    prefetch_cells(rows, position, left_at, leg_end, door, turn_, turn_count_, links_);
  }
  bool is_on_last_leg(Row row) const { return turn_[row] + 1 >= turn_count_[row]; }
  /// The waypoint after the one that it is heading for; null if that is unknown, or is reached by a link.
  const Vec3* next_waypoint(Row row) const;
  /// Turns to the next waypoint. False if it must plan again.
  bool begin_next_leg(const Call& call, Row row) const;
  /// Whether its leg is a jump or a ladder.
  bool is_on_link(Row row) const { return turn_[row] < page_waypoints && (links_[row] >> turn_[row] & 1U) != 0; }
  /// Whether it is part of the way along one, which it finishes whatever becomes of its walk.
  bool is_in_the_air(Row row) const {
    return is_on_link(row) && position[row] == left_at[row] && position[row] != leg_end[row];
  }

  /// For one who stands at the end of a link, and must not be taken to be on it again when it is pushed.
  void leave_link(Row row) const {
    if (is_on_link(row)) links_[row] = 0;
  }

  /// Opens the door at the leg's end, once that is near. False if it is locked.
  bool may_pass(const Call& call, Row row) const;
  /// Keeps open any door that the agent stands in, and gives its row.
  Row hold_door(const Call& call, Row row) const;

 private:
  /// How far the legs after the present one can be trusted.
  enum Trust : std::uint8_t { sound, to_be_checked, unknown };

  struct Scratch {
    std::vector<Row> rows;
    std::vector<Vec3> from;
    std::vector<Vec3> to;
    std::vector<Vec3> waypoints;
    std::vector<tumult_path> paths;
    std::vector<Vec3> whole_path;
  };

  const Vec3& waypoint(Row row, std::size_t index) const {
    return reinterpret_cast<const Vec3*>(waypoints_[row].data())[index];
  }
  void find_paths(const Call& call, std::span<const Row> rows);
  void keep_to_the_budget(std::vector<Row>& rows) const;
  void ask(const Call& call, Scratch& scratch) const;
  std::optional<WaypointPage> keep_whole_path(const Call& call, Row row, tumult_path path,
                                              std::vector<Vec3>& waypoints) const;
  void begin_page(const Call& call, Row row, const WaypointPage& page) const;
  void begin_leg(const Call& call, Row row) const;
  bool is_covered(const Vec3& at) const;
  std::optional<Vec3> way_out(const Call& call, const Vec3& from) const;
  /// With `side`, only footing that can be reached from there counts.
  void find_footing(const Call& call, Row row, const std::optional<Vec3>& side) const;

  const Walks& walks_;
  const Agents& agents_ = walks_.agents;
  Setup setup_;
  float close_after_;
  std::size_t budget_;  ///< 0 for none.
  PerWorker<Scratch> scratch_;
  std::optional<Doorways> doorways_;
  Read<CoveredCells::Cell> covered_;
  std::vector<CoveredCells::Cell> sorted_covered_;

  template <class T>
  Write<T> own(const char* name, const char* help) const {
    return setup_.private_column<T>(agents_.table, name, help);
  }

  Write<WaypointPage::Positions> waypoints_ =
      own<WaypointPage::Positions>("walk_waypoints", "The positions at which its path turns");
  Write<std::uint16_t> links_ =
      own<std::uint16_t>("walk_links", "A bit for each that is reached by a jump or a ladder");
  Write<std::uint8_t> turn_ = own<std::uint8_t>("walk_turn", "Which of them it is heading for");
  Write<std::uint8_t> turn_count_ = own<std::uint8_t>("walk_turn_count", "How many there are, or 17 for more");
  Write<std::uint8_t> trust_ =
      own<std::uint8_t>("walk_trust", "Its later legs are 0 sound, 1 to be checked, 2 unknown");
  Write<std::uint16_t> waited_ = own<std::uint16_t>("walk_waited", "Ticks for which the budget has put off its path");
  const tumult_column* former_turns_ = setup_.former_column(agents_.table, "walk_turns");
  Write<std::uint64_t> planned_on_ = setup_.part().guarded_column<std::uint64_t>(
      setup_.part().table("movement", "What all walks share", {.flags = TUMULT_GLOBAL}), "map",
      "A hash of the ground on which paths were planned");

 public:
  Navigation level;
  const Axes axes{setup_};
  const LongPaths long_paths{setup_, walks_};
  const Write<Vec3> position{agents_.position.raw()};
  const Write<Vec2> facing{agents_.facing.raw()};
  const Write<Vec3> left_at = own<Vec3>("walk_left_at", "Where walking last put it, to notice being moved");
  const Write<Vec3> leg_end = own<Vec3>("walk_leg_end", "The end of the straight leg that it is on");
  const Write<Row> door = own<Row>("walk_door", "One more than the row of the door at the leg's end; 0 with none");
};

}  // namespace tumult::movement

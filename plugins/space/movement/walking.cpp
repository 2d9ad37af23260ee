// Moves walkers, a straight leg at a time.
//
// Nobody passes through a wall, because a walker only ever moves along a leg that the map gave from where it stood. If
// anything else moves it, or the door ahead is locked, or the map is patched, it asks again.
#include <optional>
#include <tumult/services/map.hpp>
#include <tumult/vectors.hpp>

#include "doorways.hpp"

namespace tumult::movement {
namespace {

/// How many turns ahead a walker remembers. A longer path is asked for again when they run out.
constexpr std::uint32_t most_turns = 16;
/// How far from a destination that cannot be stood on a walker may end up, in cells.
constexpr int most_cells_short = 3;

using Turns = std::array<std::uint32_t, most_turns>;

class Walking {
 public:
  Walking(Setup& setup, const Walks& walks)
      : walks_(walks),
        agents_(walks.agents),
        setup_(setup),
        close_after_(setup.seconds("doors_close_after", 2, "How soon a door that a walker opened closes; 0s is never")),
        scratch_(setup) {
    const Table table = agents_.table;
    const Setup defining = setup.part();
    const double speed = setup.setting({"speed", "number 0..1000000", "A new agent's `speed`", "1.4"}).number();
    speed_ = defining.column<float>(table, "speed", "Metres a second at a pace of 1", {.initial = speed});
    setup.inherit(walks.scope());
    setup.reads_own(speed_, agents_.awake, agents_.alive, agents_.name);
    setup.writes(position_, facing_);
    no_way_ = setup.topic("movement.no_way", "A walk failed, and the one before it did not",
                          {{"agent", "integer", "Who"},
                           {"from", "list of number", "Where it stands"},
                           {"to", "list of number", "Where it was bound"},
                           {"text", "text", "The same in words"}});
    setup.system({.name = "movement.walk", .table = table, .chunk = chunk_rows}, [this](Call& call) { walk(call); });
  }

  void connect(Setup& setup) {
    map_ = Map(setup);
    if (!map_) return;
    doorways_.emplace(setup, setup.to_ticks(close_after_));
    const tumult_map_layout& layout = map_.layout();
    const std::string_view cells(reinterpret_cast<const char*>(layout.cells),
                                 std::size_t{layout.width} * layout.height);
    map_hash_ = static_cast<std::uint64_t>(symbol(cells)) + layout.width + std::bit_cast<Row>(layout.cell);
  }

  void start(Call&) const { *planned_on_ = map_hash_; }

  void restore(Call&) const {
    const bool patched = std::exchange(*planned_on_, map_hash_) != map_hash_;
    for (std::uint8_t& state : walks_.state.all()) {
      if (state > unplanned || (patched && state == TUMULT_WALK_UNDER_WAY)) state = unplanned;
    }
  }

 private:
  struct Waiting {
    Row row;
    float metres;  ///< What it may still walk in this tick.
  };
  struct Scratch {
    std::vector<Waiting> waiting;
    std::vector<Waiting> planning;
    std::vector<Vec3> from;
    std::vector<Vec3> to;
    std::vector<Turns> turns;
    std::vector<tumult_map_path> paths;
  };

  // Nearly everyone is in the middle of a leg, and gets no further than this loop.
  void walk(const Call& call) {
    Scratch& scratch = scratch_[call];
    const auto state = walks_.state.all();
    const auto position = position_.all();
    const auto left_at = left_at_.all();
    const auto leg_end = leg_end_.all();
    const auto door = door_.all();
    const auto pace = walks_.pace.all();
    const auto speed = speed_.all();
    const auto alive = agents_.alive.all();
    const auto awake = agents_.awake.all();
    const auto dt = static_cast<float>(call.dt());
    scratch.waiting.clear();
    for (Row row = call.begin(), end = call.end(); row < end; ++row) {
      if (state[row] != TUMULT_WALK_UNDER_WAY && state[row] != unplanned) continue;
      if (!alive[row]) state[row] = TUMULT_WALK_STOPPED;
      if (!alive[row] || !awake[row]) continue;
      const float metres = std::max(0.0F, speed[row] * pace[row] * dt);
      const float left = distance(position[row], leg_end[row]);
      if (state[row] == unplanned || position[row] != left_at[row]) {
        scratch.waiting.push_back({row, metres});
      } else if (metres < left && door[row] == 0) {
        left_at[row] = position[row] = part_way(position[row], leg_end[row], metres / left);
      } else {
        advance(call, {row, metres}, scratch);
      }
    }
    while (!scratch.waiting.empty()) plan(call, scratch);
  }

  void advance(const Call& call, Waiting walker, Scratch& scratch) {
    const Row row = walker.row;
    Vec3& position = position_[row];
    while (may_pass(call, row)) {
      const float left = distance(position, leg_end_[row]);
      const bool reaches = walker.metres >= left;
      left_at_[row] = position = reaches ? leg_end_[row] : part_way(position, leg_end_[row], walker.metres / left);
      if (!reaches) return;
      walker.metres -= left;
      if (turn_[row] + 1 >= turn_count_[row]) {
        walks_.state[row] = TUMULT_WALK_ARRIVED;
        return;
      }
      if (++turn_[row] >= most_turns) break;
      begin_leg(row);
    }
    scratch.waiting.push_back(walker);
  }

  bool may_pass(const Call& call, Row row) {
    if (door_[row] == 0 || !doorways_) return true;
    if (doorways_->is_locked(door_[row] - 1)) return false;
    doorways_->pass(call, agents_.table.id(row), door_[row] - 1);
    return true;
  }

  void begin_leg(Row row) const {
    const Vec3 from = position_[row];
    const bool last = turn_[row] + 1 >= turn_count_[row];
    Vec3 to = walks_.destination[row];
    if (map_) {
      const std::uint32_t x = turns_[row][turn_[row]] % 65536;
      const std::uint32_t y = turns_[row][turn_[row]] / 65536;
      door_[row] = map_.door_at(x, y) + 1;
      if (!last) to = middle(static_cast<float>(x), static_cast<float>(y));
      to[2] = from[2];
    }
    const float level = distance({from[0], from[1], 0}, {to[0], to[1], 0});
    if (level > 0) facing_[row] = {(to[0] - from[0]) / level, (to[1] - from[1]) / level};
    if (const float within = walks_.within[row]; last && within > 0) {
      const float whole = distance(from, to);
      to = whole > within ? part_way(from, to, 1 - within / whole) : from;
    }
    leg_end_[row] = to;
  }

  Vec3 middle(float x, float y) const { return {(x + 0.5F) * map_.layout().cell, (y + 0.5F) * map_.layout().cell, 0}; }

  void plan(const Call& call, Scratch& scratch) {
    scratch.planning.swap(scratch.waiting);
    scratch.waiting.clear();
    scratch.from.clear();
    scratch.to.clear();
    for (const Waiting walker : scratch.planning) {
      scratch.from.push_back(position_[walker.row]);
      scratch.to.push_back(walks_.destination[walker.row]);
    }
    scratch.turns.assign(scratch.planning.size(), {});
    scratch.paths.assign(scratch.planning.size(), {0, 1});
    if (map_) map_.paths(call, scratch.from, scratch.to, most_turns, scratch.turns[0].data(), scratch.paths.data());

    for (std::size_t index = 0; index < scratch.planning.size(); ++index) {
      const Row row = scratch.planning[index].row;
      if (scratch.paths[index].length >= 0) {
        set_out(row, scratch.turns[index], scratch.paths[index].turns);
        advance(call, scratch.planning[index], scratch);
      } else if (const auto beside = nearest_footing(call, scratch.from[index], scratch.to[index])) {
        walks_.destination[row] = *beside;
        scratch.waiting.push_back(scratch.planning[index]);
      } else {
        give_up(call, row);
      }
    }
  }

  void set_out(Row row, const Turns& turns, std::uint32_t count) const {
    walks_.state[row] = TUMULT_WALK_UNDER_WAY;
    stuck_[row] = false;
    turns_[row] = turns;
    turn_[row] = 0;
    turn_count_[row] = static_cast<std::uint8_t>(std::min(count, most_turns + 1));
    begin_leg(row);
  }

  // For a destination in a wall or a locked door: the nearest cell to it that the walker can get to.
  std::optional<Vec3> nearest_footing(const Call& call, const Vec3& from, const Vec3& to) const {
    std::uint8_t walkable = 0;
    map_.walkable(call, {&to, 1}, &walkable);
    if (walkable != 0) return std::nullopt;
    constexpr int side = 2 * most_cells_short + 1;
    std::array<Vec3, std::size_t{side} * side> starts;
    std::array<Vec3, starts.size()> cells;
    std::array<std::uint8_t, starts.size()> connected{};
    starts.fill(from);
    const auto along = [&](int axis, int offset) {
      return std::floor(to[axis] / map_.layout().cell) + static_cast<float>(offset - most_cells_short);
    };
    for (int index = 0; index < side * side; ++index)
      cells[index] = middle(along(0, index % side), along(1, index / side));
    map_.connected(call, starts, cells, connected.data());
    std::optional<Vec3> best;
    const auto remoteness = [&](const Vec3& cell) {
      return std::pair(distance_squared(cell, to), distance_squared(cell, from));
    };
    for (std::size_t index = 0; index < cells.size(); ++index) {
      if (connected[index] != 0 && (!best || remoteness(cells[index]) < remoteness(*best))) best = cells[index];
    }
    return best;
  }

  // A tree may try again in every tick, so only the first failure in a row is told.
  void give_up(const Call& call, Row row) const {
    walks_.state[row] = TUMULT_WALK_NO_WAY;
    if (std::exchange(stuck_[row], true)) return;
    no_way_.emit(call, [&](Json& record) {
      const auto written = [](const Vec3& at) { return Json().list(std::span(at).first(2)).text(); };
      const Vec3& from = position_[row];
      const Vec3& to = walks_.destination[row];
      std::uint8_t walkable = 0;
      map_.walkable(call, {&from, 1}, &walkable);
      record.field("agent", agents_.table.id(row)).key("from").list(from).key("to").list(to);
      record.field("text", join(agents_.called(call, row), " has no way from ", written(from),
                                walkable != 0 ? "" : ", which is in a wall,", " to ", written(to)));
    });
  }

  template <class T>
  Write<T> own(const char* name, const char* help) const {
    return setup_.private_column<T>(agents_.table, name, help);
  }

  const Walks& walks_;
  const Agents& agents_;
  Setup setup_;
  float close_after_;
  PerWorker<Scratch> scratch_;
  Map map_;
  std::uint64_t map_hash_ = 0;
  std::optional<Doorways> doorways_;
  Topic no_way_;

  Read<float> speed_;
  Write<Vec2> facing_{agents_.facing.raw()};
  Write<Vec3> position_{agents_.position.raw()};
  Write<bool> stuck_ = setup_.guarded_column<bool>(agents_.table, "stuck", "Whether its latest walk found no way");
  Write<Vec3> left_at_ = own<Vec3>("walk_left_at", "Where walking last put it, to notice being moved");
  Write<Vec3> leg_end_ = own<Vec3>("walk_leg_end", "The end of the straight leg that it is on");
  Write<Row> door_ = own<Row>("walk_door", "One more than the row of the door at the leg's end; 0 with none");
  Write<Turns> turns_ = own<Turns>("walk_turns", "The cells at which its path turns, as x + 65536 * y");
  Write<std::uint8_t> turn_ = own<std::uint8_t>("walk_turn", "Which of them it is heading for");
  Write<std::uint8_t> turn_count_ = own<std::uint8_t>("walk_turn_count", "How many there are, or 17 for more");
  Write<std::uint64_t> planned_on_ = setup_.part().guarded_column<std::uint64_t>(
      setup_.table("movement", "What all walks share", {.flags = TUMULT_GLOBAL}), "map",
      "A hash of the map on which paths were planned");
};

}  // namespace

void add_walking(const Setup& setup, const Walks& walks) { setup.part().make<Walking>(walks); }

}  // namespace tumult::movement

// The systems that move walkers. Those with no radius go a straight leg at a time, through each other.
#include "avoidance.hpp"

namespace tumult::movement {
namespace {

class Walking {
 public:
  Walking(Setup& setup, const Walks& walks)
      : walks_(walks), paths_(setup, walks), updates_(setup), avoidance_(setup, walks, paths_), scratch_(setup) {
    setup.reads_own(walks.speed);
    setup.uses_cache("movement.bodies", TUMULT_READ);
    setup.on_connect([this](Setup& own) { paths_.link(own); }, TUMULT_STAGE_LINK);
    setup.on_start([this](Call& call) { paths_.start(call); });
    setup.on_restore([this](Call& call) { paths_.restore(call); }, TUMULT_STAGE_REBUILD);

    const Setup serial = setup.part();
    serial.inherit_any_row(setup.scope());
    serial.writes(paths_.planned_on());
    serial.uses_cache("movement.bodies", TUMULT_WRITE);
    const Table table = walks.agents.table;
    paths_.long_paths.declare_filing(serial);
    serial.system({.name = "movement.prepare", .table = table}, [this](Call& call) {
      paths_.follow_ground(call);
      paths_.long_paths.file(call);
      avoidance_.note_bodies(call);
    });
    std::string last = "movement.prepare";
    for (int step = 1; step < avoidance_.steps(); ++step) {
      const std::string name = join("movement.step_", std::to_string(step));
      setup.system({.name = name, .after = last, .table = table, .chunk = chunk_rows}, [this](Call& call) {
        if (avoidance_.has_bodies()) avoidance_.step(call);
      });
      last = join("movement.prepare_", std::to_string(step + 1));
      serial.system({.name = last, .after = name, .table = table},
                    [this](Call& call) { avoidance_.note_bodies(call); });
    }
    setup.system({.name = "movement.walk", .after = last, .table = table, .chunk = chunk_rows}, [this](Call& call) {
      if (avoidance_.has_bodies()) avoidance_.step(call);
      walk(call);
    });
  }

 private:
  struct Waiting {
    Row row;
    float metres;  ///< What it may still walk in this tick.
  };
  struct Stopped {
    Row row;
    Vec2 facing;  ///< It may have turned since.
  };
  struct Scratch {
    std::vector<Row> due;
    std::vector<Waiting> waiting;
    std::vector<Waiting> planning;
    std::vector<Row> rows;
    std::vector<Waiting> moved;
    std::vector<Stopped> stopped;
  };

  // Nearly everyone is in the middle of a leg, and gets no further than this loop.
  void walk(const Call& call) {
    Scratch& scratch = scratch_[call];
    const auto state = walks_.state.all();
    const auto position = paths_.position.all();
    const auto left_at = paths_.left_at.all();
    const auto leg_end = paths_.leg_end.all();
    const auto door = paths_.door.all();
    const auto pace = walks_.pace.all();
    const auto speed = walks_.speed.all();
    const auto alive = walks_.agents.alive.all();
    const auto awake = walks_.agents.awake.all();
    scratch.due.resize(call.end() - call.begin());
    const std::span<const Row> due = updates_.moving(call, scratch.due.data());
    const bool has_bodies = avoidance_.has_bodies();
    const bool has_heights = paths_.level && paths_.level.level().flat == 0;
    scratch.waiting.clear();
    scratch.moved.clear();
    if (has_heights) finish_links(due);
    for (const Row row : due) {
      if (state[row] != TUMULT_WALK_UNDER_WAY && state[row] != unplanned) continue;
      if (!alive[row]) state[row] = TUMULT_WALK_STOPPED;
      float seconds = walks_.seconds(row);
      if (has_bodies && avoidance_.has_body(row))
        seconds -= avoidance_.step_of(seconds) * static_cast<float>(avoidance_.steps());
      if (!alive[row] || !awake[row] || seconds <= 0) continue;
      const float metres = std::max(0.0F, speed[row] * pace[row] * seconds);
      const float left = distance(position[row], leg_end[row]);
      if (has_heights) scratch.moved.push_back({row, metres});
      if (state[row] == unplanned || position[row] != left_at[row]) {
        if (!has_heights || !paths_.is_in_the_air(row)) scratch.waiting.push_back({row, metres});
      } else if (metres < left && door[row] == 0) {
        left_at[row] = position[row] = part_way(position[row], leg_end[row], metres / left);
      } else {
        advance(call, {row, metres}, scratch);
      }
    }
    scratch.stopped.clear();
    if (updates_) resume_stopped(call, due, scratch);
    while (!scratch.waiting.empty()) plan(call, scratch);
    for (const Stopped each : scratch.stopped) {
      state[each.row] = TUMULT_WALK_STOPPED;
      paths_.facing[each.row] = each.facing;
    }
    for (const Waiting walker : scratch.moved) keep_to_the_ground(call, walker);
    walks_.note_moved(due);
  }

  // A walk that was stopped between two moves goes on to where it would have been by then. Whoever has been put
  // somewhere else stays there.
  void resume_stopped(const Call& call, std::span<const Row> rows, Scratch& scratch) const {
    for (const Row row : rows) {
      if (walks_.state[row] != TUMULT_WALK_STOPPED) continue;
      const Tick owed = walks_.ticks_owed(row);
      if (owed <= 0 || !walks_.agents.alive[row] || !walks_.agents.awake[row]) continue;
      if (paths_.position[row] != paths_.left_at[row] || paths_.is_on_link(row)) continue;
      const auto seconds = static_cast<float>(call.to_seconds(owed));
      const Waiting walker{row, std::max(0.0F, walks_.speed[row] * walks_.pace[row] * seconds)};
      walks_.state[row] = unplanned;
      scratch.stopped.push_back({row, paths_.facing[row]});
      scratch.waiting.push_back(walker);
      if (paths_.level && paths_.level.level().flat == 0) scratch.moved.push_back(walker);
    }
  }

  void advance(const Call& call, Waiting walker, Scratch& scratch) const {
    const Row row = walker.row;
    Vec3& position = paths_.position[row];
    const Vec3& leg_end = paths_.leg_end[row];
    while (paths_.may_pass(call, row)) {
      const float left = distance(position, leg_end);
      const bool reaches = walker.metres >= left;
      paths_.left_at[row] = position = reaches ? leg_end : part_way(position, leg_end, walker.metres / left);
      if (!reaches) return;
      if (paths_.door[row] != 0) paths_.hold_door(call, row);
      walker.metres -= left;
      if (paths_.is_on_last_leg(row)) {
        walks_.state[row] = TUMULT_WALK_ARRIVED;
        return;
      }
      if (!paths_.begin_next_leg(call, row)) break;
    }
    scratch.waiting.push_back(walker);
  }

  void plan(const Call& call, Scratch& scratch) {
    scratch.planning.swap(scratch.waiting);
    scratch.waiting.clear();
    scratch.rows.clear();
    for (const Waiting walker : scratch.planning) scratch.rows.push_back(walker.row);
    paths_.plan(call, scratch.rows, [&] {
      for (const Waiting walker : scratch.planning) {
        if (walks_.state[walker.row] != TUMULT_WALK_UNDER_WAY) continue;
        // A path that is of no use from its first leg would be asked for without end.
        paths_.may_pass(call, walker.row) ? advance(call, walker, scratch) : paths_.give_up(call, walker.row);
      }
    });
  }

  // A leg is straight only as seen from above: it may go over a step or the top of a ramp.
  void keep_to_the_ground(const Call& call, Waiting walker) const {
    Vec3& position = paths_.position[walker.row];
    if (paths_.is_on_link(walker.row) || position == paths_.leg_end[walker.row] ||
        position != paths_.left_at[walker.row])
      return;
    const auto footing = paths_.level.nearest(call, position, paths_.level.level().spacing + walker.metres);
    position[paths_.axes.up] = footing.value_or(position)[paths_.axes.up];
    paths_.left_at[walker.row] = position;
  }

  // Nobody hangs in the air for having changed their mind.
  void finish_links(std::span<const Row> rows) const {
    for (const Row row : rows) {
      if (walks_.state[row] == TUMULT_WALK_UNDER_WAY || !paths_.is_in_the_air(row)) continue;
      const float metres = std::max(0.0F, walks_.speed[row] * walks_.seconds(row));
      const float left = distance(paths_.position[row], paths_.leg_end[row]);
      paths_.left_at[row] = paths_.position[row] =
          metres < left ? part_way(paths_.position[row], paths_.leg_end[row], metres / left) : paths_.leg_end[row];
    }
  }

  const Walks& walks_;
  Paths paths_;
  AgentUpdates updates_;
  Avoidance avoidance_;
  PerWorker<Scratch> scratch_;
};

}  // namespace

void add_walking(const Setup& setup, const Walks& walks) { setup.part().make<Walking>(walks); }

}  // namespace tumult::movement

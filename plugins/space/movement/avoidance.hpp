// Moves the agents that have a radius, so that they keep out of each other and out of walls.
//
// A serial step notes how every body stands. Chunks then move their own bodies against those notes alone, so no result
// depends on the order of chunks. steering.hpp has the rules; this adds paths, walls, rank and arriving.
#pragma once

#include <tumult/unstable/updates.hpp>

#include "bodies.hpp"
#include "paths.hpp"
#include "watched_ground.hpp"

namespace tumult::movement {

class Avoidance {
 public:
  /// `setup` gets the access that `step` needs.
  Avoidance(const Setup& setup, const Walks& walks, Paths& paths);

  // A body closes only half of a gap in a step, so long steps jam doorways. A tick has as many as four, of at most a
  // quarter of a second. If it has only one, an agent that is updated rarely may stretch that to half a second. In what
  // is left of a longer update, everyone walks as if alone.
  int steps() const { return steps_; }
  float step_of(float update) const {
    return std::min(update / static_cast<float>(steps_), steps_ > 1 ? usual_step : 2 * usual_step);
  }

  /// In a serial system over the agents. It reads only columns that `step` declares.
  void note_bodies(const Call& call);
  bool has_bodies() const { return !bodies_.all.empty(); }
  /// Whether an agent who moves in this tick is one of them.
  bool has_body(Row row) const { return body_of_row_[row] != no_row; }
  /// Moves a chunk's bodies by one step, if they move in this tick.
  void step(const Call& call);

 private:
  static constexpr float usual_step = 0.25F;
  static constexpr double most_steps = 4;

  /// What `avoid_mode` holds.
  enum Mode : std::uint8_t { unseen, walking, standing, driven };

  struct Scratch {
    std::vector<Row> due;
    std::vector<Row> planning;
    std::vector<Vec3> targets;
    NeighbourSearch search;
  };

  Planar ground(const Vec3& position) const { return Planar(paths_.axes.ground(position)); }
  const Body& body_of(Row row) const { return bodies_.all[body_of_row_[row]]; }
  /// How far a body looks for neighbours.
  float reach_of(float radius, float stride) const { return radius + widest_ + std::max(looks_across, 2 * stride); }
  /// Lists the bodies to be noted in `rows_`, and gives how many there are.
  std::size_t choose_bodies(const Call& call, float square);
  void step_together(const Call& call, std::span<const Row> rows, NeighbourSearch& search) const;
  void expect(std::span<const Row> rows) const;
  void walk(const Call& call, Row row, float stride, std::span<const Neighbour> neighbours) const;
  bool pass_waypoints(const Call& call, Row row, float within) const;
  void stand(const Call& call, Row row, float stride, std::span<const Neighbour> neighbours) const;
  Mover mover_toward(Row row, const Vec3& target, float stride) const;
  std::uint64_t rank_of(Row row, std::uint32_t began) const;
  /// Each says whether a wall was in the way.
  bool move_alone(const Call& call, Row row, const Mover& mover, const Vec3& target) const;
  bool move_among(const Call& call, Row row, Mover mover, const Vec3& target,
                  std::span<const Neighbour> neighbours) const;
  void put(Row row, const Vec3& to, Planar heading, std::uint64_t rank) const;
  void note_progress(Row row, float left) const;
  bool has_gathered(Row row, const Vec3& target, Planar goal, bool last, std::span<const Neighbour> neighbours) const;
  void break_deadlock(const Call& call, Row row, std::span<const Neighbour> neighbours) const;
  void arrive(Row row) const;
  float stalled_for(Row row) const { return static_cast<float>(stalled_[row]) * seconds_; }

  template <class T>
  Write<T> own(const char* name, const char* help) const {
    return setup_.private_column<T>(walks_.agents.table, name, help);
  }

  const Walks& walks_;
  Paths& paths_;
  Setup setup_;
  AgentUpdates updates_;
  int steps_;
  float seconds_;  ///< Of a step, in an update of one tick.
  float give_up_after_;
  PerWorker<Scratch> scratch_;

  Read<float> radius_;
  Write<std::uint8_t> mode_ =
      own<std::uint8_t>("avoid_mode", "0 new, 1 walking, 2 standing, 3 moved by something else");
  Write<Vec2> step_ = own<Vec2>("avoid_step", "The last step that it took");
  Write<Vec2> heading_ = own<Vec2>("avoid_heading", "The way that it is pressing");
  Write<std::uint64_t> rank_ = own<std::uint64_t>("avoid_rank", "Its right of way, which may be inherited");
  Write<Vec3> rest_ = own<Vec3>("avoid_rest", "Where it goes back to after making way");
  Write<std::uint32_t> ticket_ = own<std::uint32_t>("avoid_ticket", "The walk that the next three are about");
  Write<std::uint64_t> own_rank_ = own<std::uint64_t>("avoid_own_rank", "Its right of way when nobody presses it");
  Write<float> closest_ = own<float>("avoid_closest", "The nearest that it has been to the end of its leg");
  Write<std::uint32_t> stalled_ = own<std::uint32_t>("avoid_stalled", "Steps since it was last nearer than that");

  Bodies bodies_{paths_.axes};
  std::vector<Row> rows_;  ///< By body.
  std::vector<Row> body_of_row_;
  WatchedGround watched_;
  float widest_ = 0;
  std::array<std::uint64_t, 2> widest_at_{UINT64_MAX, UINT64_MAX};  ///< The changes of `radius`, and of the table.
};

}  // namespace tumult::movement

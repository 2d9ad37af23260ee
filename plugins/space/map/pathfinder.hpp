// The cheapest paths, for one walker or for a crowd.
//
// Every search runs from the goal back to the start. On the grid as it is drawn, one walker gets A* over the subgoal
// graph. A crowd shares one search that spreads evenly from the goal, only as far as its members have stood so far, and
// is kept for later ones. That for a named place ignores locks, so that it outlasts them, and serves whoever's path
// meets no locked door. Once walls have changed, A* finds each subgoal's edges as it goes, so that a change has no
// graph to mend; and where floors differ in cost, it goes cell by cell. Which kind a request gets depends only on the
// state and on the call, never on what is kept, since they may break ties differently.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "graph.hpp"
#include "regions.hpp"

namespace tumult::map {

class Pathfinder {
 public:
  /// Takes a request's index, the cells at which its path turns with the goal last, and its metres, or -1.
  using Answer = std::function<void(std::size_t, std::span<const Cell>, float)>;

  Pathfinder(const Setup& setup, const Layout& layout, const LevelTables& tables, const DoorCells& doors);

  /// After a cell has become floor, or has ceased to be.
  void update(Cell cell) {
    subgoals_.update(cell);
    regions_.update(cell);
  }

  /// A function of two cells that says whether there is a way between them. It lasts for this call.
  auto connections(const Call& call) {
    follow_locks(call);
    return [this](Cell from, Cell to) { return regions_.connected(from, to); };
  }
  /// Whether there would be one if a cell were a wall.
  bool connected_without(const Call& call, Cell from, Cell to, Cell blocked) {
    follow_locks(call);
    return regions_.connected_without(from, to, blocked, scratch_[call].floods);
  }
  /// The straight line from anywhere in one turn to anywhere in the next is clear, and every door is a turn.
  void paths(const Call& call, std::span<const Vec3> from, const Vec3* to, const Answer& answer);
  /// The start, each turn and the goal; empty if there is no way. It lasts until this worker's next request.
  std::span<const Cell> path(const Call& call, Cell from, Cell to);

  /// In cells.
  static double length(std::span<const Cell> path);

 private:
  struct Scratch {
    GraphSearch search;
    std::vector<Edge> start_edges;
    std::vector<Edge> goal_edges;
    std::vector<std::uint32_t> goals;
    std::vector<Cell> path;
    Floods floods;
  };
  struct SharedSearch {
    std::mutex turn;
    GraphSearch search;
  };

  /// A goal's packed cell, and whether the search minds locks.
  using SharedKey = std::pair<std::uint32_t, bool>;

  /// Who else may want a path to the same goal.
  struct Company {
    bool is_named = false;
    bool is_a_crowd = false;
  };

  void follow_locks(const Call& call);
  void find(Scratch& scratch, Cell from, Cell to, Company company);
  template <class Number>
  void enter(Scratch& scratch, Cell from, Cell to, Number number) const;
  void search_alone(Scratch& scratch, Cell from) const;
  /// False if the path goes through a locked door.
  bool search_together(Scratch& scratch, Cell to, bool minds_locks);
  void search_changed(Scratch& scratch, Cell from, Cell to) const;
  void search_by_cost(Scratch& scratch, Cell from, Cell to) const;
  std::shared_ptr<SharedSearch> shared_search(const Scratch& scratch, SharedKey key);
  void follow_graph(const GraphSearch& search, Scratch& scratch) const;
  void follow_cells(Scratch& scratch) const;
  void straighten(std::vector<Cell>& path) const;
  bool is_locked(Cell cell) const { return grid_.is_door(cell) && locks_.is_locked(doors_.number_at(cell)); }

  const Grid& grid_;
  const DoorCells& doors_;
  LockWatch locks_;
  Regions regions_;
  Subgoals subgoals_;
  SubgoalGraph graph_;
  PerWorker<Scratch> scratch_;

  std::size_t crowd_size_;
  std::size_t most_shared_;
  std::vector<std::uint32_t> named_goals_;  ///< Sorted. Walkers bound for these always share.
  std::mutex shared_turn_;
  std::map<SharedKey, std::shared_ptr<SharedSearch>> shared_;
};

}  // namespace tumult::map

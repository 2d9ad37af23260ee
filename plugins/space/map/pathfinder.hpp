// Shortest paths, for one walker or for a crowd.
//
// Every search runs from the goal back to the start. One walker gets A*. A crowd shares one search that spreads evenly
// from the goal, only as far as its members have stood so far, and is kept for later ones. Which kind a request gets
// depends only on the content and on the call, never on what is kept, since they may break ties differently.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "regions.hpp"
#include "search.hpp"

namespace tumult::map {

class Pathfinder {
 public:
  Pathfinder(const Setup& setup, const Layout& layout, const Doors& doors);

  bool walkable(Cell cell) const { return regions_.walkable(cell); }
  void connected(const Call& call, std::span<const Vec3> from, const Vec3* to, std::uint8_t* answers);
  /// As the map's interface describes.
  void paths(const Call& call, std::span<const Vec3> from, const Vec3* to, std::uint32_t most, std::uint32_t* turns,
             tumult_map_path* answers);
  /// The start, each turn and the goal; empty if there is no way. It lasts until this worker's next request.
  std::span<const Cell> path(const Call& call, Cell from, Cell to);

  /// In cells.
  static double length(std::span<const Cell> path);

 private:
  struct Scratch {
    LockWatch locks;
    DisjointSets groups;
    std::unique_ptr<GraphSearch> search;
    std::vector<Edge> start_links;
    std::vector<Edge> goal_links;
    std::vector<std::uint32_t> goals;
    std::vector<Cell> path;
  };
  struct Shared {
    explicit Shared(const SubgoalGraph& graph) : search(graph) {}
    std::mutex turn;
    GraphSearch search;
  };

  Scratch& prepare(const Call& call);
  void find(Scratch& scratch, Cell from, Cell to, bool share);
  void search_alone(Scratch& scratch, Cell from) const;
  void search_together(Scratch& scratch, Cell to);
  std::shared_ptr<Shared> shared_search(Cell to, std::span<const Edge> goal_links);
  void follow(const GraphSearch& search, Scratch& scratch) const;

  const Grid& grid_;
  const Doors& doors_;
  Regions regions_;
  SubgoalGraph graph_;
  PerWorker<Scratch> scratch_;

  std::size_t crowd_size_;
  std::size_t most_shared_;
  std::vector<std::uint32_t> named_goals_;  ///< Sorted. Walkers bound for these always share.
  std::mutex shared_turn_;
  LockWatch shared_locks_;
  std::map<std::uint32_t, std::shared_ptr<Shared>> shared_;
};

}  // namespace tumult::map

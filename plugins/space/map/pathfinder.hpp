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

namespace map {

class Pathfinder {
 public:
  Pathfinder(const tumult::Setup& setup, const Atlas& atlas, const Doors& doors);

  bool walkable(Cell cell) const { return regions_.walkable(cell); }
  void connected(const tumult::Call& call, std::span<const Vec3> from, const Vec3* to, std::uint8_t* answers);
  /// As the map's interface describes.
  void paths(const tumult::Call& call, std::span<const Vec3> from, const Vec3* to, std::uint32_t most,
             std::uint32_t* turns, tumult_map_path* answers);
  /// The start, each turn and the goal; empty if there is no way. It lasts until this worker's next request.
  std::span<const Cell> path(const tumult::Call& call, Cell from, Cell to);

  /// In cells.
  static double length(std::span<const Cell> path);

 private:
  struct Scratch {
    LockWatch locks;
    Groups groups;
    std::unique_ptr<Search> search;
    std::vector<Link> start_links;
    std::vector<Link> goal_links;
    std::vector<std::uint32_t> goals;
    std::vector<Cell> path;
  };
  struct Shared {
    explicit Shared(const Graph& graph) : search(graph) {}
    std::mutex turn;
    Search search;
  };

  Scratch& prepare(const tumult::Call& call);
  void find(Scratch& scratch, Cell from, Cell to, bool share);
  void search_alone(Scratch& scratch, Cell from) const;
  void search_together(Scratch& scratch, Cell to);
  std::shared_ptr<Shared> shared_search(Cell to, std::span<const Link> goal_links);
  void follow(const Search& search, Scratch& scratch) const;

  const Grid& grid_;
  const Doors& doors_;
  Regions regions_;
  Graph graph_;
  tumult::PerWorker<Scratch> scratch_;

  std::size_t crowd_size_;
  std::size_t most_shared_;
  std::vector<std::uint32_t> named_goals_;  ///< Sorted. Walkers bound for these always share.
  std::mutex shared_turn_;
  LockWatch shared_locks_;
  std::map<std::uint32_t, std::shared_ptr<Shared>> shared_;
};

}  // namespace map

// Which scenes are shut by a locked door of the map.
#pragma once

#include "scenes.hpp"

namespace tumult::schedule {

class Locks {
 public:
  void connect(const Setup& setup, const Scenes& scenes) {
    for (SceneIndex scene = 0; scene < scenes.size(); ++scene) {
      if (scenes[scene].door_name != Symbol::none) doors_.emplace_back(scene, scenes[scene].door_name);
    }
    if (doors_.empty() || !scenes.navigation().has_doors()) return doors_.clear();
    is_locked_ = setup.read<bool>("doors", "locked");
    by_name_ = Index<Symbol>(setup, setup.read<Symbol>("doors", "name"));
  }
  void restore() { locked_.clear(); }

  /// Says whether any has been locked or unlocked.
  bool update() {
    std::swap(before_, locked_);
    locked_.clear();
    for (const auto& [scene, door] : doors_) {
      if (const Row row = by_name_.find(door); row != no_row && is_locked_[row]) locked_.push_back(scene);
    }
    return locked_ != before_;
  }
  /// In order.
  const std::vector<SceneIndex>& all() const { return locked_; }
  bool locked(SceneIndex scene) const { return std::ranges::binary_search(locked_, scene); }

 private:
  std::vector<std::pair<SceneIndex, Symbol>> doors_;
  std::vector<SceneIndex> locked_, before_;
  Read<bool> is_locked_;
  Index<Symbol> by_name_;
};

}  // namespace tumult::schedule

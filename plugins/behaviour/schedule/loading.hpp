// Which scenes are loaded: those that players are in, and the squares around them. A scene unloads further away than
// it loads, so that standing on a boundary makes nothing flicker.
#pragma once

#include "agent_columns.hpp"
#include "people.hpp"

namespace tumult::schedule {

class SceneLoading {
 public:
  struct Changes {
    std::vector<SceneIndex> loaded, unloaded;
  };

  SceneLoading(Setup& setup, const Scenes& scenes, const People& people, const ScheduledAgents& agents,
               SceneTables& tables);
  void restore(Call& call);

  /// Puts one of the game's players in a scene, or with `no_index` wherever the position is.
  void enter(Call& call, Symbol player, SceneIndex scene, const Vec3& position);
  void leave(Call& call, Symbol player);
  bool has_player(Symbol player) const { return player_by_name_.find(player) != no_row; }

  /// Loads and unloads to suit where the players are now. The answer lasts until the next call.
  const Changes& update(Call& call);
  const std::vector<SceneIndex>& always() const { return always_; }
  /// Every loaded scene, in order.
  std::vector<SceneIndex> all() const;
  /// The same, into memory that the caller keeps.
  void list(std::vector<SceneIndex>& scenes) const;

 private:
  struct PlayerLocation {
    SceneIndex scene;
    Vec3 position;
  };

  void find_viewpoints();
  void want_around(const PlayerLocation& view);
  bool keeps(const PlayerLocation& view, SceneIndex scene) const;

  const Scenes& scenes_;
  const People& people_;
  const ScheduledAgents& agents_;
  SceneTables& tables_;
  Table players_, table_;
  Write<Symbol> player_name_, player_scene_, scene_;
  Write<Vec3> player_position_;
  Index<Symbol> player_by_name_;
  Topic loads_, unloads_;

  std::vector<SceneIndex> always_;
  std::vector<PlayerLocation> views_;
  Changes changes_;
};

}  // namespace tumult::schedule

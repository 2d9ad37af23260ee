// For each scene, who can ever be there; and for each person, how many loaded scenes that makes them a concern of.
// It is a cache, worked out from people's routines, and the order within a table means nothing.
#pragma once

#include "basics.hpp"

namespace tumult::schedule {

class SceneTables {
 public:
  void reset(std::uint32_t scenes) {
    tables_.resize(scenes);
    for (std::vector<PersonSlot>& table : tables_) table.clear();
    loaded_.assign(scenes, false);
    watchers_.clear();
    waiting_.clear();
  }
  /// Before the first filling, makes room for one person each time that a scene is among the `places`.
  void reserve(std::span<const SceneIndex> places) {
    if (trimmed_) return;
    std::vector<std::uint32_t> counts(tables_.size());
    for (const SceneIndex scene : places) {
      if (scene != no_index) ++counts[scene];
    }
    for (SceneIndex scene = 0; scene < counts.size(); ++scene) tables_[scene].reserve(counts[scene]);
  }
  /// As `add`, between `reset` and `finish`. Each entry misses the cache, and in a batch those misses overlap.
  void fill(SceneIndex scene, PersonSlot person) {
    constexpr std::size_t batch = 16384;
    waiting_.emplace_back(scene, person);
    if (waiting_.size() == batch) add_waiting();
  }
  /// Only the first filling is trimmed. After a load, the tables keep the room that play has needed.
  void finish() {
    add_waiting();
    if (trimmed_) return;
    trimmed_ = true;
    for (std::vector<PersonSlot>& table : tables_) table.shrink_to_fit();
  }

  std::span<const PersonSlot> operator[](SceneIndex scene) const { return tables_[scene]; }
  bool loaded(SceneIndex scene) const { return scene != no_index && loaded_[scene]; }
  /// Whether any loaded scene has the person in its table.
  bool watched(PersonSlot person) const { return person < watchers_.size() && watchers_[person] != 0; }

  void add(SceneIndex scene, PersonSlot person) {
    tables_[scene].push_back(person);
    if (loaded_[scene]) ++watchers_of(person);
  }
  void remove(SceneIndex scene, PersonSlot person) {
    std::vector<PersonSlot>& table = tables_[scene];
    *std::find(table.rbegin(), table.rend(), person) = table.back();
    table.pop_back();
    if (loaded_[scene]) --watchers_of(person);
  }
  void set_loaded(SceneIndex scene, bool loaded) {
    if (loaded_[scene] == loaded) return;
    loaded_[scene] = loaded;
    for (const PersonSlot person : tables_[scene]) watchers_of(person) += loaded ? 1 : -1;
  }

 private:
  void add_waiting() {
    for (const auto& [scene, person] : waiting_) tables_[scene].push_back(person);
    waiting_.clear();
  }
  std::int32_t& watchers_of(PersonSlot person) {
    if (person >= watchers_.size()) watchers_.resize(person + 1);
    return watchers_[person];
  }

  std::vector<std::vector<PersonSlot>> tables_;
  std::vector<std::pair<SceneIndex, PersonSlot>> waiting_;
  std::vector<bool> loaded_;
  bool trimmed_ = false;
  std::vector<std::int32_t> watchers_;
};

}  // namespace tumult::schedule

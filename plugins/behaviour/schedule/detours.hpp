// The latest detour of each person who has made one, as rows and as a cache of them.
#pragma once

#include "timetable.hpp"

namespace tumult::schedule {

class Detours {
 public:
  Detours(Setup& setup, const Scenes& scenes, Table people)
      : scenes_(scenes),
        table_(setup.spawns(setup.table("schedule_detours", "Where people were when they last left their routine.",
                                        {.flags = TUMULT_GUARDED, .owner = std::string(people.name())}))),
        owner_(setup.write<Id>("schedule_detours", "owner")) {
    const Guarded define{setup, table_};
    define(from_, "from", "The scene that they were in, or were coming from.");
    define(to_, "to", "The scene that they were bound for.");
    define(since_, "since", "When it began, in calendar seconds.");
    define(until_, "until", "When they set out from there.");
    define(placed_, "placed", "Whether their position is known.");
    define(position_, "position", "Where they stood.");
  }

  /// A person's detour, or null. It stays at its address until that person's is erased.
  const Detour* find(Id person) const {
    const auto found = kept_.find(person);
    return found != kept_.end() ? &found->second.detour : nullptr;
  }

  void write(Call& call, Id person, const Detour& detour) {
    Kept& kept = kept_[person];
    if (kept.id == Id::none) kept.id = table_.id(call.spawn(table_));
    kept.detour = detour;
    const Row row = table_.row(kept.id);
    owner_[row] = person;
    from_[row] = scenes_[detour.from].symbol;
    to_[row] = scenes_[detour.to].symbol;
    since_[row] = detour.since;
    until_[row] = detour.until;
    placed_[row] = detour.position.has_value();
    position_[row] = detour.position.value_or(Vec3{});
  }

  void erase(Call& call, Id person) {
    const auto found = kept_.find(person);
    if (found == kept_.end()) return;
    call.remove(table_, found->second.id);
    kept_.erase(found);
  }

  /// Whoever was in a scene that the content no longer has goes back to their routine.
  void restore(Call& call) {
    kept_.clear();
    for (Row row = 0; row < table_.rows(); ++row) {
      Detour detour{scenes_.find(from_[row]), scenes_.find(to_[row]), since_[row], until_[row]};
      if (placed_[row]) detour.position = position_[row];
      if (detour.from != no_index && detour.to != no_index) {
        kept_[owner_[row]] = {table_.id(row), detour};
      } else {
        call.remove(table_, table_.id(row));
      }
    }
  }

 private:
  struct Kept {
    Id id{};
    Detour detour;
  };

  const Scenes& scenes_;
  std::unordered_map<Id, Kept> kept_;
  Table table_;
  Write<Id> owner_;
  Write<Symbol> from_, to_;
  Write<Moment> since_, until_;
  Write<bool> placed_;
  Write<Vec3> position_;
};

}  // namespace tumult::schedule

// The latest detour of each person who has made one.
#pragma once

#include "timetable.hpp"

namespace tumult::schedule {

class Detours {
 public:
  Detours(Setup& setup, const Scenes& scenes)
      : scenes_(scenes),
        rows_(setup, "detours", "Where people were when they last left their routine."),
        from_(setup.column<Symbol>(rows_.table, "from", "The scene that they were in, or were coming from.",
                                   {.names = "scene"})),
        to_(setup.column<Symbol>(rows_.table, "to", "The scene that they were bound for.", {.names = "scene"})),
        since_(setup.column<Moment>(rows_.table, "since", "When it began, in calendar seconds.")),
        until_(setup.column<Moment>(rows_.table, "until", "When they set out from there.")),
        placed_(setup.column<bool>(rows_.table, "placed", "Whether their position is known.")),
        position_(setup.column<Vec3>(rows_.table, "position", "Where they stood.")) {}

  /// Whoever was in a scene that the content no longer has is back in their routine.
  std::optional<Detour> find(Id person) const {
    const Row row = rows_.by_person.find(person);
    if (row == no_row) return {};
    Detour detour{scenes_.find(from_.read()[row]), scenes_.find(to_.read()[row]), since_.read()[row],
                  until_.read()[row]};
    if (placed_.read()[row]) detour.position = position_.read()[row];
    return detour.from != no_index && detour.to != no_index ? std::optional(detour) : std::nullopt;
  }
  bool any() const { return rows_.table.rows() != 0; }

  void write(Call& call, Id person, const Detour& detour) const {
    const Row row = rows_.by_person.obtain(call, person);
    from_[row] = scenes_.symbol_of(detour.from);
    to_[row] = scenes_.symbol_of(detour.to);
    since_[row] = detour.since;
    until_[row] = detour.until;
    placed_[row] = detour.position.has_value();
    position_[row] = detour.position.value_or(Vec3{});
  }

  void erase(Call& call, Id person) const {
    if (const Row row = rows_.by_person.find(person); row != no_row) rows_.remove(call, row);
  }

 private:
  const Scenes& scenes_;
  PersonRows rows_;
  Write<Symbol> from_, to_;
  Write<Moment> since_, until_;
  Write<bool> placed_;
  Write<Vec3> position_;
};

}  // namespace tumult::schedule

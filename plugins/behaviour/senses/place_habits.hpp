// Areas that grow used to a stimulus, as a rough district does to gunfire. There it strikes even a newcomer less.
#pragma once

#include <tumult/index.hpp>

#include "state.hpp"

namespace tumult::senses {

class PlaceHabits {
 public:
  /// `setup` gets the access that the rest need.
  PlaceHabits(const Setup& setup, const SensesState& state)
      : state_(state),
        table_(setup.spawns(
            setup.table("place_habits", "How used each area is to each stimulus", {.flags = TUMULT_PRIVATE}))),
        rows_(setup, setup.column<Symbol>(table_, "stimulus", "Which stimulus", {.names = "stimulus"}).read(),
              setup.column<Symbol>(table_, "area", "Which area", {.names = watch_areas}).read()),
        worn_off_(setup.column<Tick>(table_, "worn_off", "The tick by which the habit has worn off")) {}

  /// Serial. The strength of a stimulus where it happens. Unless it has been counted before, it adds to the habit.
  float strength(const Call& call, const Stimulus& stimulus, bool is_counted) const {
    const BeliefKind* kind = state_.kinds.find_stimulus(stimulus.kind);
    float weakest = 1;
    for (const auto& [area, usual] :
         kind != nullptr ? std::span(kind->usual_in) : std::span<const std::pair<Symbol, float>>()) {
      if (state_.agents.metres_to(area, stimulus.at) != 0.0F) continue;
      Tick& worn_off = worn_off_[rows_.obtain(call, kind->symbol, area)];
      Tick without_this = worn_off - kind->recovery;
      const float recent = count_habit(*kind, is_counted ? without_this : worn_off, call.tick());
      weakest = std::min(weakest, kind->strength_after(std::max(recent, usual)));
    }
    return weakest;
  }

 private:
  const SensesState& state_;
  Table table_;
  Index<Symbol, Symbol> rows_;
  Write<Tick> worn_off_;
};

}  // namespace tumult::senses

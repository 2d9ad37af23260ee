// The agents' columns: what each is doing and why, for trees and inspectors to read, and what it has lately done.
#pragma once

#include <algorithm>

#include "content.hpp"

namespace utility {

/// Stands for one response to one belief.
inline std::uint64_t deed(const Option& option, tumult_symbol kind, std::uint64_t key, Tick news) {
  auto hash = static_cast<std::uint64_t>(option.name);
  for (const std::uint64_t part : {kind, key, static_cast<std::uint64_t>(option.again == only_on_news ? news : 0)}) {
    hash = (hash ^ (hash >> 29U) ^ part) * 0x9e3779b97f4a7c15U;
  }
  return hash;
}

class Conduct {
 public:
  Conduct(const Setup& setup, Table agents)
      : behaviour(setup.column<Symbol>(agents, "behaviour", "What it last chose from", {.guarded = true})),
        response(setup.column<Symbol>(agents, "response", "The response or activity under way", {.guarded = true})),
        to_beat(setup.column<float>(agents, "to_beat", "The score that would draw it away", {.guarded = true})),
        focus(setup.column<Id>(agents, "focus", "Whom it last responded to, if it saw them",
                               {.target = std::string(agents.name())})),
        focus_kind(setup.column<Symbol>(agents, "focus_kind", "The sight or stimulus that it last responded to")),
        focus_key(setup.column<std::uint64_t>(agents, "focus_key", "Which belief of that kind", {.guarded = true})),
        focus_at(setup.column<Vec3>(agents, "focus_at", "Where it believes that to be")),
        focus_radius(setup.column<float>(agents, "focus_radius", "How many metres out that may be")),
        focus_amount(setup.column<float>(agents, "focus_amount", "What the stimulus carried")),
        deeds_(setup.column<Deeds>(agents, "deeds", "What it has lately done, latest first", {.guarded = true})),
        repeat_from_(setup.column<Ticks>(agents, "repeat_from", "When each may be done again", {.guarded = true})) {}

  void focus_on(Row row, const tumult_belief& belief) const {
    focus[row] = Id{belief.who};
    focus_kind[row] = Symbol{belief.kind};
    focus_key[row] = belief.key;
    focus_at[row] = std::to_array(belief.at);
    focus_radius[row] = belief.radius;
    focus_amount[row] = belief.amount;
  }

  bool too_soon(Row row, const Option& option, const tumult_belief& belief, Tick now) const {
    const std::size_t index = find(row, deed(option, belief.kind, belief.key, belief.news));
    return index < most_deeds && repeat_from_.read()[row][index] > now;
  }
  void note_done(Row row, std::uint64_t done, Tick repeat_from) const {
    for (std::size_t index = std::min(find(row, done), most_deeds - 1); index > 0; --index) {
      deeds_[row][index] = deeds_[row][index - 1];
      repeat_from_[row][index] = repeat_from_[row][index - 1];
    }
    deeds_[row][0] = done;
    repeat_from_[row][0] = repeat_from;
  }

  Write<Symbol> behaviour;
  Write<Symbol> response;
  Write<float> to_beat;
  Write<Id> focus;
  Write<Symbol> focus_kind;
  Write<std::uint64_t> focus_key;
  Write<Vec3> focus_at;
  Write<float> focus_radius;
  Write<float> focus_amount;

 private:
  static constexpr std::size_t most_deeds = 8;
  using Deeds = std::array<std::uint64_t, most_deeds>;
  using Ticks = std::array<Tick, most_deeds>;

  std::size_t find(Row row, std::uint64_t done) const {
    const Deeds& deeds = deeds_.read()[row];
    return std::find(deeds.begin(), deeds.end(), done) - deeds.begin();
  }

  Write<Deeds> deeds_;
  Write<Ticks> repeat_from_;
};

}  // namespace utility

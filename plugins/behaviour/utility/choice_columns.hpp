// The agents' columns: what each is doing and why, for trees and inspectors to read, and what it has lately done.
#pragma once

#include <algorithm>

#include "content.hpp"

namespace tumult::utility {

/// Stands for one response to one belief.
inline std::uint64_t response_key(const Option& option, tumult_symbol kind, std::uint64_t key, Tick news) {
  auto hash = static_cast<std::uint64_t>(option.name);
  for (const std::uint64_t part : {kind, key, static_cast<std::uint64_t>(option.again == only_on_news ? news : 0)}) {
    hash = (hash ^ (hash >> 29U) ^ part) * 0x9e3779b97f4a7c15U;
  }
  return hash;
}

class ChoiceColumns {
 public:
  ChoiceColumns(const Setup& setup, Table agents)
      : behaviour(setup.guarded_column<Symbol>(agents, "behaviour", "What it last chose from", {.names = "behaviour"})),
        response(setup.guarded_column<Symbol>(agents, "response", "The response or activity under way",
                                              {.names = "response"})),
        to_beat(setup.private_column<float>(agents, "to_beat", "The score that would draw it away")),
        focus(setup.column<Id>(agents, "focus", "Whom it last responded to, if it saw them",
                               {.target = std::string(agents.name())})),
        focus_kind(setup.column<Symbol>(agents, "focus_kind", "The sight or stimulus that it last responded to",
                                        {.names = "sight or stimulus"})),
        focus_key(setup.private_column<std::uint64_t>(agents, "focus_key", "Which belief of that kind")),
        focus_at(setup.column<Vec3>(agents, "focus_at", "Where it believes that to be")),
        focus_radius(setup.column<float>(agents, "focus_radius", "How many metres out that may be")),
        focus_amount(setup.column<float>(agents, "focus_amount", "What the stimulus carried")),
        recent_(setup.private_column<Keys>(agents, "deeds", "What it has lately done, latest first")),
        repeat_from_(setup.private_column<Ticks>(agents, "repeat_from", "When each may be done again")) {}

  void focus_on(Row row, const tumult_belief& belief) const {
    focus[row] = Id{belief.who};
    focus_kind[row] = Symbol{belief.kind};
    focus_key[row] = belief.key;
    focus_at[row] = std::to_array(belief.at);
    focus_radius[row] = belief.radius;
    focus_amount[row] = belief.amount;
  }

  bool too_soon(Row row, const Option& option, const tumult_belief& belief, Tick now) const {
    const std::size_t index = find(row, response_key(option, belief.kind, belief.key, belief.news));
    return index < most_recent && repeat_from_.read()[row][index] > now;
  }
  void note_done(Row row, std::uint64_t done, Tick repeat_from) const {
    for (std::size_t index = std::min(find(row, done), most_recent - 1); index > 0; --index) {
      recent_[row][index] = recent_[row][index - 1];
      repeat_from_[row][index] = repeat_from_[row][index - 1];
    }
    recent_[row][0] = done;
    repeat_from_[row][0] = repeat_from;
  }

  void rename_done(Row row, std::uint64_t former, std::uint64_t done) const {
    std::replace(recent_[row].begin(), recent_[row].end(), former, done);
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
  static constexpr std::size_t most_recent = 8;
  using Keys = std::array<std::uint64_t, most_recent>;
  using Ticks = std::array<Tick, most_recent>;

  std::size_t find(Row row, std::uint64_t done) const {
    const Keys& keys = recent_.read()[row];
    return std::find(keys.begin(), keys.end(), done) - keys.begin();
  }

  Write<Keys> recent_;
  Write<Ticks> repeat_from_;
};

}  // namespace tumult::utility

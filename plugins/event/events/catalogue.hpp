// The events as the designer wrote them, compiled.
#pragma once

#include <tumult/kinds/event.h>

#include <tumult/unstable/blame.hpp>
#include <tumult/unstable/effects.hpp>
#include <tumult/unstable/gates.hpp>
#include <tumult/unstable/texts.hpp>

#include "cast.hpp"

namespace tumult::events {

struct FollowUp {
  Symbol event{};
  Interval after{};
  Interval within{};
};

struct Event {
  /// The gates that time alone will not open.
  Refusal refusal(const Call& call, const Directors& directors, Row director) const {
    if (const Refusal refused = gates.refusal(call, directors, director)) return refused;
    std::uint32_t possible = 1;
    if (plugin.can_start != nullptr)
      require_of(plugin.can_start(instance, call.raw(), &possible), "event", source.key());
    return possible != 0 ? nullptr : &refusals::plugin;
  }

  Value source;
  Symbol name{};
  Interval earliest{};
  Interval cooldown{};
  Interval warning{};
  Interval duration{};
  bool overlaps = false;
  std::uint32_t max_occurrences = 0;
  Gates gates{};
  Roles roles{};
  std::vector<FollowUp> follow_ups{};
  bool follows = false;  ///< Whether it is a follow-up of any event.
  Program size{};
  Text text{};
  Effects on_start{};
  Effects on_tick{};
  Effects on_end{};
  Symbol end_script{};    ///< Its `end` as a save holds it.
  tumult_event plugin{};  ///< All null for an event with no plugin.
  void* instance = nullptr;
};

class EventCatalogue {
 public:
  explicit EventCatalogue(const Setup& setup);
  /// Makes each event's plugin, early enough for anyone's expressions to name the tables that it defines.
  void create_plugins(const Call& call, const Setup& setup);
  void compile(const Setup& setup, const Directors& directors, Table occurrences);

  std::span<const Event> all() const { return events_; }
  std::span<const tumult_event_entry> entries() const { return entries_; }
  /// Null for an event of older content.
  const Event* find(Symbol name) const;
  std::uint32_t index(const Event& event) const { return static_cast<std::uint32_t>(&event - events_.data()); }

 private:
  void link_follow_ups(const Setup& setup);

  std::vector<Event> events_;
  std::vector<tumult_event_entry> entries_;
  std::vector<std::pair<Symbol, std::uint32_t>> by_symbol_;
};

/// How a load's report speaks of an event. One whose name `renamed` drops no longer has any.
inline std::string event_called(const Call& call, Symbol event) {
  return event != Symbol::none ? join("the event ", backquoted(call.text(event))) : "an event that `renamed` drops";
}

}  // namespace tumult::events

// The director's settings, checked and in ticks.
#pragma once

#include <tumult/unstable/director.hpp>
#include <unordered_map>

namespace tumult::director {

inline constexpr Row most_directors = 4096;

enum class Policy { planner, greedy, random };

/// A setting that is a map. A director's own keys stand before those that all share.
struct SharedMap {
  Value own;
  Value common;

  explicit operator bool() const { return own || common; }
  Value operator[](std::string_view key) const { return own[key] ? own[key] : common[key]; }
};

/// What each of several directors may have of its own.
struct Pacing {
  Value name;
  Value mode;
  Policy policy = Policy::planner;
  Interval gap;
  Value force_after;
  SharedMap budget;
  SharedMap cap;
};

struct DirectorSettings {
  explicit DirectorSettings(const Setup& setup);

  /// That of the director of this name, or the common one.
  const Pacing& pacing(Symbol name) const;
  bool has_budget() const;
  bool has_stand_in() const { return stand_in.is_map() || stand_in.flag(); }

  Pacing common;
  std::vector<Pacing> named;
  std::unordered_map<Symbol, std::size_t> places;  ///< In `named`.
  Interval first_decision;
  Tick every = 1;
  bool every_in_game_time = false;
  std::size_t pick_from = 1;
  bool measure_only = false;
  Value stale_after;
  Value players;
  Value metrics;
  Value stand_in;

  bool learn = true;
  Value learned;
  Tick lookahead = 0;
  double variety = 0;
  double harm = 0;
  double effort = 0;
};

const char* name_of(Policy policy);

}  // namespace tumult::director

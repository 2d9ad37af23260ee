// The table of directors: one row each, with its round's clock and its score.
#pragma once

#include <tumult/index.hpp>
#include <tumult/unstable/gates.hpp>

namespace tumult::director {

/// Spreads the bits of a number, to derive luck that lasts longer than a tick.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

/// Its members are made in order, and each defines its column.
struct DirectorTable {
  Row addressed(Value params) const { return Directors::addressed(table, params); }
  std::string_view called(const Context& context, Row row) const { return context.text(name.read()[row]); }

  template <class T>
  Write<T> shown(const char* called, const char* help, const char* names = "") const {
    return setup.guarded_column<T>(table, called, help, {.names = names});
  }
  template <class T>
  Write<T> hidden(const char* called, const char* help, const char* names = "") const {
    return setup.private_column<T>(table, called, help, {.names = names});
  }

  /// A number in [0, 1) that depends only on the round and on `key`.
  double luck(Row row, std::uint64_t key) const {
    return static_cast<double>(scramble(round_luck.read()[row] + scramble(key)) >> 11U) * 0x1p-53;
  }

  /// Where the gap after a director's next event will lie between its least and its most. It can be planned for.
  double coming_gap_share(Row row, std::span<const tumult_event_start> recent) const {
    const Tick latest = recent.empty() ? 0 : recent.back().tick + 1;
    return luck(row, static_cast<std::uint64_t>(symbol("director.gap")) + static_cast<std::uint64_t>(latest));
  }

  Setup setup;
  bool budgeted = false;
  Table table =
      setup.spawns(setup.table("directors", "Each director and what it last measured", {.flags = TUMULT_GUARDED}));
  Write<Symbol> name = shown<Symbol>("name", "Its name");
  Write<Symbol> mode = shown<Symbol>("mode", "The mode whose stories it tells", "mode");
  Write<double> players = shown<double>("players", "How many are playing");
  Write<Tick> round_began = shown<Tick>("round_began", "The tick when its round began");
  Write<double> round_time = shown<double>("round_time", "Seconds from then to its latest measurement");
  Write<Tick> suspended_until = shown<Tick>("suspended_until", "It starts nothing before this tick");
  Write<Symbol> story = shown<Symbol>("story", "The story being told", "story");
  Write<Symbol> beat = shown<Symbol>("beat", "The present beat", "beat");
  Write<std::uint32_t> beat_events = shown<std::uint32_t>("beat_events", "How many events it has chosen in this beat");
  Write<double> credits =
      budgeted ? setup.column<double>(table, "credits", "What it can spend on events", {.flags = TUMULT_DISPOSABLE})
               : Write<double>();
  Write<std::uint64_t> beat_serial =
      hidden<std::uint64_t>("beat_serial", "Tells the beat from an earlier one of its name");
  Write<std::uint64_t> round_luck = hidden<std::uint64_t>("round_luck", "Drawn when the round began");
  Write<bool> players_reported = hidden<bool>("players_reported", "Whether the game has given `players` in this round");
  Write<Tick> due = hidden<Tick>("measures_at", "The tick of its next measurement");
  Write<Tick> measured_at = hidden<Tick>("measured_at", "The tick of its latest measurement in this round, or -1");
  Write<std::uint32_t> stale_count = hidden<std::uint32_t>("stale_count", "How many metrics were stale then");
  Write<double> gap_share = hidden<double>("gap_share", "Where the present gap lies between its least and its most");
  Write<Tick> skipped = hidden<Tick>("skipped", "The ticks that the calendar has skipped in its round");
  Write<bool> suspended = hidden<bool>("suspended", "Whether it was last said to be suspended");
  Write<double> skipped_seconds = hidden<double>("skipped_seconds", "The time skipped in its round, unrounded");
  Write<Tick> slice = hidden<Tick>("slice", "The ticks that the latest slice of a skip added");
  Write<Tick> pace = hidden<Tick>("pace", "The usual time between two of its events");
  Write<Tick> decided_at = hidden<Tick>("decided_at", "The tick of its latest decision");
  Write<std::uint32_t> slices_left = hidden<std::uint32_t>("slices_left", "Of the search for its next decision");
  Write<Tick> silence_due = hidden<Tick>("silence_due", "When to say why it has started nothing; 0 if not yet set");
  Write<double> error_sum = hidden<double>("error_sum", "The sum of its measurements' distances from the goal");
  Write<std::int64_t> error_count = hidden<std::int64_t>("error_count", "How many of its measurements had a goal");
  Index<Symbol> by_name{setup, name};
};

}  // namespace tumult::director

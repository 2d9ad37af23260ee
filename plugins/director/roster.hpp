// The table of directors: one row each, with its round's clock and its score.
#pragma once

#include <tumult/unstable/director.hpp>

namespace tumult::director {

/// Spreads the bits of a number, to derive luck that lasts longer than a tick.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

struct Roster {
  explicit Roster(const Setup& own)
      : setup(own),
        table(setup.spawns(
            setup.table("directors", "Each director and what it last measured", {.flags = TUMULT_GUARDED}))),
        name(column<Symbol>("name", "Its name")),
        mode(column<Symbol>("mode", "The mode whose stories it tells")),
        players(column<double>("players", "How many are playing")),
        round_began(column<Tick>("round_began", "The tick when its round began")),
        round_time(column<double>("round_time", "Seconds from then to its latest measurement")),
        round_luck(column<std::uint64_t>("round_luck", "Drawn when the round began")),
        due(column<Tick>("measures_at", "The tick of its next measurement")),
        gap_share(column<double>("gap_share", "Where the present gap lies between its least and its most")),
        suspended_until(column<Tick>("suspended_until", "It starts nothing before this tick")),
        story(column<Symbol>("story", "The story being told")),
        beat(column<Symbol>("beat", "The present beat")),
        beat_serial(column<std::uint64_t>("beat_serial", "Tells that beat from an earlier one of the same name")),
        beat_events(column<std::uint32_t>("beat_events", "How many events it has chosen in this beat")),
        error_sum(column<double>("error_sum", "The sum of its measurements' distances from the goal")),
        error_count(column<std::int64_t>("error_count", "How many of its measurements had a goal")),
        lookup(setup) {}

  template <class T>
  Write<T> column(const std::string& called, const char* help) const {
    return setup.column<T>(table, called, help, {.guarded = true});
  }

  /// A number in [0, 1) that depends only on the round and on `key`.
  double luck(Row row, std::uint64_t key) const {
    return static_cast<double>(scramble(round_luck.read()[row] + scramble(key)) >> 11U) * 0x1p-53;
  }

  Setup setup;
  Table table;
  Write<Symbol> name;
  Write<Symbol> mode;
  Write<double> players;
  Write<Tick> round_began;
  Write<double> round_time;
  Write<std::uint64_t> round_luck;
  Write<Tick> due;
  Write<double> gap_share;
  Write<Tick> suspended_until;
  Write<Symbol> story;
  Write<Symbol> beat;
  Write<std::uint64_t> beat_serial;
  Write<std::uint32_t> beat_events;
  Write<double> error_sum;
  Write<std::int64_t> error_count;
  Directors lookup;
};

}  // namespace tumult::director

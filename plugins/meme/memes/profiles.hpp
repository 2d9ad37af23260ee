// What each profile likes, has chosen and has changed. Only what differs from a new profile is stored, by name.
// A liking fades when it is read, from the number of the choice that last touched it, so no choice visits them all.
#pragma once

#include <tumult/index.hpp>
#include <tumult/math.hpp>

#include "library.hpp"
#include "renames.hpp"

namespace tumult::memes {

using Amounts = std::vector<std::pair<Symbol, double>>;

/// Writes cells. If the command may yet refuse, it has the kernel keep what they held, which costs time.
struct CellWriter {
  const Call& call;
  bool may_refuse = true;

  template <class T>
  void set(Write<T> column, Row row, T value) const {
    if (may_refuse) call.touch(column.raw(), row);
    column[row] = value;
  }
};

/// A column of names, and the set that they come from.
struct NameColumn {
  const char* name;
  const char* set;
};

/// A child table of `profiles`, in which a profile has at most one row for each name.
struct ProfileTable {
  ProfileTable(const Setup& setup, const char* table_name, const char* help, NameColumn name_column);

  Table table;
  Read<Id> owner;
  Write<Symbol> name;
  Index<Id> by_profile;
  Index<Id, Symbol> by_name;
};

/// The same, with a row for each pair of names.
struct ProfilePairTable : ProfileTable {
  ProfilePairTable(const Setup& setup, const char* table_name, const char* help, NameColumn name_column,
                   NameColumn second_column);

  Write<Symbol> second;
  Index<Id, Symbol, Symbol> by_pair;
};

/// The columns of an amount that fades.
struct FadingAmount {
  FadingAmount(const Setup& setup, Table table);

  Write<double> amount;
  Write<std::uint32_t> as_of;
};

class Profiles {
 public:
  explicit Profiles(const Setup& setup);
  /// Declares what the functions that only read need. Chunks may call them at once.
  void allow_reading(const Setup& setup) const;

  Table table() const { return table_; }
  Read<Symbol> names() const { return name_; }
  /// The profile of that name, or `no_row`.
  Row find(Symbol name) const { return by_name_.find(name); }
  Row add(const Call& call, std::string_view name) const;

  /// As learned, with no cap.
  double liking(Row profile, Symbol meme) const;
  /// The most that any liking counts for.
  double ceiling(const Call& call, Row profile) const {
    return cap_ < 1 ? ceiling(uncapped(call, profile)) : math::infinity;
  }
  /// Every liking, as learned. It lasts until the call next asks for likings or for a ceiling.
  const Amounts& likings(const Call& call, Row profile) const { return uncapped(call, profile).likings; }
  /// The same, as they count in a score.
  const Amounts& capped_likings(const Call& call, Row profile) const;
  /// The choices that made a liking, with what is left of each.
  Amounts causes(Row profile, Symbol meme) const;
  void raise(const CellWriter& cells, Row profile, Symbol meme, double amount, Symbol cause) const;
  /// Lets every liking fade by one choice.
  void age(const CellWriter& cells, Row profile) const;

  tumult_tally tally(Row profile, Symbol name) const;
  void count(const CellWriter& cells, Row profile, Symbol name) const;

  Edits edits(Row profile, const MemeLibrary& library) const;
  void edit(const Call& call, Row profile, Symbol thing, Symbol meme, double strength) const;

  /// Makes what has faded so far stay so, if a patch has changed `half_life`.
  void settle_fading() const;
  /// Gives every name that profiles hold its current form. Where two become one, their amounts and counts add up.
  void rename(const Call& call, CurrentNames& names) const;

 private:
  struct Scratch {
    std::vector<Row> rows;
    Amounts likings;
    std::vector<double> positive;
  };

  Scratch& uncapped(const Call& call, Row profile) const;
  double ceiling(Scratch& scratch) const;
  double faded(const FadingAmount& columns, Row row, Row profile) const {
    return faded(columns, row, profile, half_life_);
  }
  double faded(const FadingAmount& columns, Row row, Row profile, double half_life) const;
  void add_to(const CellWriter& cells, const FadingAmount& columns, Row row, Row profile, double amount) const;

  mutable PerWorker<Scratch> scratch_;
  double half_life_;
  double cap_;
  Table table_;
  Write<Symbol> name_;
  Index<Symbol> by_name_;
  Write<std::uint32_t> lessons_;
  Write<std::uint32_t> counted_;
  Write<double> faded_by_;
  ProfileTable likings_;
  FadingAmount liked_;
  ProfilePairTable causes_;
  FadingAmount caused_;
  ProfileTable tallies_;
  Write<std::uint32_t> times_;
  Write<std::uint32_t> latest_;
  ProfilePairTable edits_;
  Write<float> edited_strength_;
};

}  // namespace tumult::memes

// What each profile likes, has chosen and has changed. Only what differs from a new profile is stored, by name.
// A liking fades when it is read, from the number of the choice that last touched it, so no choice visits them all.
#pragma once

#include "catalogue.hpp"
#include "ledger.hpp"

namespace memes {

using Amounts = std::vector<std::pair<tumult::Symbol, double>>;

class Profiles {
 public:
  explicit Profiles(const tumult::Setup& setup);
  void allow_reading(const tumult::Setup& setup) const;

  tumult::Table table() const { return table_; }
  tumult::Read<tumult::Symbol> names() const { return name_; }
  tumult::Row add(const tumult::Call& call, std::string_view name) const;

  /// As learned, with no cap.
  double liking(tumult::Row profile, tumult::Symbol meme);
  /// The most that any liking counts for.
  double ceiling(tumult::Row profile);
  /// Every liking, capped. It lasts until the next call.
  const Amounts& likings(tumult::Row profile);
  /// The choices that made a liking, with what is left of each.
  Amounts causes(tumult::Row profile, tumult::Symbol meme);
  void raise(const tumult::Call& call, tumult::Row profile, tumult::Symbol meme, double amount, tumult::Symbol cause);
  /// Lets every liking fade by one choice.
  void age(tumult::Row profile) const { ++lessons_[profile]; }

  tumult_tally tally(tumult::Row profile, tumult::Symbol name);
  void count(const tumult::Call& call, tumult::Row profile, tumult::Symbol name);

  Edits edits(tumult::Row profile, const Catalogue& catalogue);
  void edit(const tumult::Call& call, tumult::Row profile, Ledger::Key line, double strength);

 private:
  /// A ledger of amounts that fade.
  struct Fading : Ledger {
    Fading(const tumult::Setup& setup, const char* name, const char* help, const char* second);
    tumult::Write<double> amount;
    tumult::Write<std::uint32_t> as_of;
  };

  double faded(const Fading& ledger, tumult::Row row, tumult::Row profile) const;
  void add_to(const tumult::Call& call, Fading& ledger, tumult::Row profile, Ledger::Key key, double amount);

  double half_life_;
  double cap_;
  tumult::Table table_;
  tumult::Write<tumult::Symbol> name_;
  tumult::Write<std::uint32_t> lessons_;
  tumult::Write<std::uint32_t> counted_;
  Fading likings_;
  Fading causes_;
  Ledger tallies_;
  tumult::Write<std::uint32_t> times_;
  tumult::Write<std::uint32_t> latest_;
  Ledger edits_;
  tumult::Write<float> edited_strength_;
  Amounts listed_;
  std::vector<double> positive_;
};

}  // namespace memes

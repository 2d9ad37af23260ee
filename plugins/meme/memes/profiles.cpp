// See profiles.hpp.
#include "profiles.hpp"

#include <numeric>

namespace memes {

using tumult::Call;
using tumult::no_row;
using tumult::Row;
using tumult::Setup;
using tumult::Symbol;

Profiles::Fading::Fading(const Setup& setup, const char* name, const char* help, const char* second)
    : Ledger(setup, name, help, "meme", second),
      amount(column<double>(setup, "amount", "How much, before fading")),
      as_of(column<std::uint32_t>(setup, "as_of", "The profile's `lessons` when this was last changed")) {}

Profiles::Profiles(const Setup& setup)
    : half_life_(
          setup
              .setting({"half_life", "number 0.1..",
                        "The number of choices over which a liking halves; by default none fades", tumult::optional})
              .number()),
      cap_(setup
               .setting(
                   {"cap", "number 0.01..1", "The largest share of all that is liked that one meme counts for", "1"})
               .number()),
      table_(setup.spawns(setup.table("profiles", "The players whose likings are learned"))),
      name_(setup.column<Symbol>(table_, "name", "What commands call it")),
      lessons_(
          setup.column<std::uint32_t>(table_, "lessons", "How many choices it has learned from", {.guarded = true})),
      counted_(setup.column<std::uint32_t>(table_, "counted", "The sum of its tallies", {.guarded = true})),
      likings_(setup, "meme_likings", "How much a profile likes a meme", nullptr),
      causes_(setup, "meme_causes", "How much of a liking came from one kind of choice", "cause"),
      tallies_(setup, "meme_tallies", "How often a profile has chosen something", "choice", nullptr),
      times_(tallies_.column<std::uint32_t>(setup, "times", "How often")),
      latest_(tallies_.column<std::uint32_t>(setup, "latest", "The profile's `counted` at the latest")),
      edits_(setup, "meme_edits", "A line in which a profile's copy of a file differs", "thing", "meme"),
      edited_strength_(edits_.column<float>(setup, "strength", "The line's value; 0 removes it")) {}

void Profiles::allow_reading(const Setup& setup) const {
  setup.reads(name_, lessons_);
  likings_.allow_reading(setup);
  tallies_.allow_reading(setup);
  edits_.allow_reading(setup);
}

Row Profiles::add(const Call& call, std::string_view name) const {
  if (name.empty()) throw tumult::Error("a profile needs a name");
  if (tumult::find_profile(name_, name) != no_row)
    throw tumult::Error(tumult::join("there is already a profile named `", name, "`"));
  const Symbol interned = call.intern(name);
  const Row row = call.spawn(table_);
  name_[row] = interned;
  return row;
}

double Profiles::faded(const Fading& ledger, Row row, Row profile) const {
  const double amount = ledger.amount.read()[row];
  if (half_life_ == 0) return amount;
  const double age = lessons_.read()[profile] - ledger.as_of.read()[row];
  return amount * tumult::math::exp(-tumult::math::ln2 * age / half_life_);
}

double Profiles::liking(Row profile, Symbol meme) {
  const Row row = likings_.find(table_.id(profile), {meme, Symbol::none});
  return row != no_row ? faded(likings_, row, profile) : 0;
}

/// The level at which the likings cut down to it each have exactly the capped share. With too few for that, all are
/// equal.
double Profiles::ceiling(Row profile) {
  if (cap_ >= 1) return tumult::math::infinity;
  positive_.clear();
  for (const Row row : likings_.rows(table_.id(profile))) {
    if (const double amount = faded(likings_, row, profile); amount > 0) positive_.push_back(amount);
  }
  std::sort(positive_.begin(), positive_.end(), std::greater<>());
  double rest = std::accumulate(positive_.begin(), positive_.end(), 0.0);
  for (std::size_t cut = 0; cut < positive_.size() && cap_ * cut < 1; rest -= positive_[cut++]) {
    const double level = cap_ * rest / (1 - cap_ * cut);
    if (positive_[cut] <= level) return level;
  }
  return positive_.empty() ? 0 : positive_.back();
}

const Amounts& Profiles::likings(Row profile) {
  const double most = ceiling(profile);
  listed_.clear();
  for (const Row row : likings_.rows(table_.id(profile))) {
    listed_.emplace_back(likings_.key(row).first, std::min(faded(likings_, row, profile), most));
  }
  return listed_;
}

Amounts Profiles::causes(Row profile, Symbol meme) {
  Amounts found;
  for (const Row row : causes_.rows(table_.id(profile))) {
    const Ledger::Key key = causes_.key(row);
    if (key.first == meme) found.emplace_back(key.second, faded(causes_, row, profile));
  }
  return found;
}

void Profiles::add_to(const Call& call, Fading& ledger, Row profile, Ledger::Key key, double amount) {
  const Row row = ledger.find_or_add(call, table_.id(profile), key);
  ledger.amount[row] = faded(ledger, row, profile) + amount;
  ledger.as_of[row] = lessons_[profile];
}

void Profiles::raise(const Call& call, Row profile, Symbol meme, double amount, Symbol cause) {
  if (amount == 0) return;
  add_to(call, likings_, profile, {meme, Symbol::none}, amount);
  add_to(call, causes_, profile, {meme, cause}, amount);
}

tumult_tally Profiles::tally(Row profile, Symbol name) {
  const Row row = tallies_.find(table_.id(profile), {name, Symbol::none});
  return row != no_row ? tumult_tally{times_.read()[row], latest_.read()[row]} : tumult_tally{};
}

void Profiles::count(const Call& call, Row profile, Symbol name) {
  const Row row = tallies_.find_or_add(call, table_.id(profile), {name, Symbol::none});
  ++times_[row];
  latest_[row] = ++counted_[profile];
}

Edits Profiles::edits(Row profile, const Catalogue& catalogue) {
  Edits files;
  for (const Row row : edits_.rows(table_.id(profile))) {
    const Meme thing = catalogue.find(edits_.key(row).first);
    const Meme meme = catalogue.find(edits_.key(row).second);
    if (thing == no_meme || meme == no_meme) continue;
    set_link(files.try_emplace(thing, catalogue.file(thing)).first->second, {meme, edited_strength_.read()[row]});
  }
  return files;
}

void Profiles::edit(const Call& call, Row profile, Ledger::Key line, double strength) {
  const Row row = edits_.find_or_add(call, table_.id(profile), line);
  edited_strength_[row] = static_cast<float>(strength);
}

}  // namespace memes

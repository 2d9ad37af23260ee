// See profiles.hpp.
#include "profiles.hpp"

#include <algorithm>
#include <numeric>

namespace tumult::memes {
namespace {

/// Defines a column that an index uses, without declaring that `setup` writes it: each command would then have the
/// kernel look through the whole column again. Only new rows are given keys, and the right to spawn covers that.
Write<Symbol> key_column(const Setup& setup, Table table, const char* name, const char* help,
                         const ColumnOptions& options) {
  return setup.part().column<Symbol>(table, name, help, options);
}

/// Calls `merge(kept, twin)` for each row whose keys an earlier row has, and removes it.
template <class Merge, class... Keys>
void merge_twins(const Call& call, Merge merge, const Index<Keys...>& index, Read<Keys>... keys) {
  for (Row row = 0; row < index.table().rows(); ++row) {
    const Row kept = index.find(keys[row]...);
    if (kept == row || kept == no_row) continue;
    merge(kept, row);
    call.remove(index.table(), index.table().id(row));
  }
}

}  // namespace

ProfileTable::ProfileTable(const Setup& setup, const char* table_name, const char* help, NameColumn name_column)
    : table(setup.spawns(setup.table(table_name, help, {.flags = TUMULT_GUARDED, .owner = "profiles"}))),
      owner(setup.read<Id>(table_name, "owner")),
      name(key_column(setup, table, name_column.name, "Its name", {.guarded = true, .names = name_column.set})),
      by_profile(setup, owner),
      by_name(setup, owner, name) {}

ProfilePairTable::ProfilePairTable(const Setup& setup, const char* table_name, const char* help, NameColumn name_column,
                                   NameColumn second_column)
    : ProfileTable(setup, table_name, help, name_column),
      second(key_column(setup, table, second_column.name, "Its name", {.guarded = true, .names = second_column.set})),
      by_pair(setup, owner, name, second) {}

FadingAmount::FadingAmount(const Setup& setup, Table table)
    : amount(setup.guarded_column<double>(table, "amount", "How much, before fading")),
      as_of(setup.guarded_column<std::uint32_t>(table, "as_of", "How many choices the profile had learned from then")) {
}

// These sets are open, since a name that a patch removes is kept in case a later one brings it back.
Profiles::Profiles(const Setup& setup)
    : scratch_(setup),
      half_life_(setup
                     .setting({"half_life", "number 0.1..",
                               "The number of choices over which a liking halves; by default none fades", optional})
                     .number()),
      cap_(setup
               .setting(
                   {"cap", "number 0.01..1", "The largest share of all that is liked that one meme counts for", "1"})
               .number()),
      table_(setup.spawns(setup.table("profiles", "The players whose likings are learned"))),
      name_(key_column(setup, table_, "name", "What commands call it", {})),
      by_name_(setup, name_),
      lessons_(setup.private_column<std::uint32_t>(table_, "lessons", "How many choices it has learned from")),
      counted_(setup.private_column<std::uint32_t>(table_, "counted", "The sum of its tallies")),
      faded_by_(setup.private_column<double>(
          table_, "faded_by", "The `half_life` of its latest choice: 0 for none, -1 if not known", {.initial = -1})),
      likings_(setup, "meme_likings", "How much a profile likes a meme", {"meme", "thing"}),
      liked_(setup, likings_.table),
      causes_(setup, "meme_causes", "How much of a liking came from one kind of choice", {"meme", "thing"},
              {"cause", "meme or option"}),
      caused_(setup, causes_.table),
      tallies_(setup, "meme_tallies", "How often a profile has chosen something", {"choice", "meme or option"}),
      times_(setup.guarded_column<std::uint32_t>(tallies_.table, "times", "How often")),
      latest_(setup.guarded_column<std::uint32_t>(tallies_.table, "latest", "The sum of the profile's tallies then")),
      edits_(setup, "meme_edits", "A line in which a profile's copy of a file differs", {"thing", "thing"},
             {"meme", "thing"}),
      edited_strength_(setup.guarded_column<float>(edits_.table, "strength", "The line's value; 0 removes it")) {}

void Profiles::allow_reading(const Setup& setup) const {
  setup.reads(name_, lessons_);
  for (const Table table : {likings_.table, tallies_.table, edits_.table}) {
    for (const tumult_column* column : table.columns()) setup.uses(column, TUMULT_READ);
  }
}

Row Profiles::add(const Call& call, std::string_view name) const {
  if (name.empty()) throw Error("a profile needs a name");
  if (find(symbol(name)) != no_row) throw Error(join("there is already a profile named ", backquoted(name)));
  return by_name_.obtain(call, call.intern(name));
}

double Profiles::faded(const FadingAmount& columns, Row row, Row profile, double half_life) const {
  const double amount = columns.amount.read()[row];
  if (half_life == 0) return amount;
  const double age = lessons_.read()[profile] - columns.as_of.read()[row];
  return amount * math::exp(-math::ln2 * age / half_life);
}

double Profiles::liking(Row profile, Symbol meme) const {
  const Row row = likings_.by_name.find(table_.id(profile), meme);
  return row != no_row ? faded(liked_, row, profile) : 0;
}

Profiles::Scratch& Profiles::uncapped(const Call& call, Row profile) const {
  Scratch& scratch = scratch_[call];
  scratch.likings.clear();
  for (const Row row : likings_.by_profile.list(scratch.rows, table_.id(profile)))
    scratch.likings.emplace_back(likings_.name.read()[row], faded(liked_, row, profile));
  return scratch;
}

/// The level at which the likings cut down to it each have exactly the capped share. With too few for that, all are
/// equal.
double Profiles::ceiling(Scratch& scratch) const {
  std::vector<double>& positive = scratch.positive;
  positive.clear();
  for (const auto& liking : scratch.likings) {
    if (liking.second > 0) positive.push_back(liking.second);
  }
  std::sort(positive.begin(), positive.end(), std::greater<>());
  double rest = std::accumulate(positive.begin(), positive.end(), 0.0);
  for (std::size_t cut = 0; cut < positive.size() && cap_ * cut < 1; rest -= positive[cut++]) {
    const double level = cap_ * rest / (1 - cap_ * cut);
    if (positive[cut] <= level) return level;
  }
  return positive.empty() ? 0 : positive.back();
}

const Amounts& Profiles::capped_likings(const Call& call, Row profile) const {
  Scratch& scratch = uncapped(call, profile);
  const double most = cap_ < 1 ? ceiling(scratch) : math::infinity;
  for (auto& liking : scratch.likings) liking.second = std::min(liking.second, most);
  return scratch.likings;
}

Amounts Profiles::causes(Row profile, Symbol meme) const {
  std::vector<Row> buffer;
  Amounts found;
  for (const Row row : causes_.by_name.list(buffer, table_.id(profile), meme)) {
    found.emplace_back(causes_.second.read()[row], faded(caused_, row, profile));
  }
  return found;
}

void Profiles::add_to(const CellWriter& cells, const FadingAmount& columns, Row row, Row profile, double amount) const {
  cells.set(columns.amount, row, faded(columns, row, profile) + amount);
  cells.set(columns.as_of, row, lessons_[profile]);
}

void Profiles::raise(const CellWriter& cells, Row profile, Symbol meme, double amount, Symbol cause) const {
  if (amount == 0) return;
  add_to(cells, liked_, likings_.by_name.obtain(cells.call, table_.id(profile), meme), profile, amount);
  add_to(cells, caused_, causes_.by_pair.obtain(cells.call, table_.id(profile), meme, cause), profile, amount);
}

void Profiles::age(const CellWriter& cells, Row profile) const {
  cells.set(lessons_, profile, lessons_[profile] + 1);
  if (faded_by_[profile] != half_life_) cells.set(faded_by_, profile, half_life_);
}

void Profiles::settle_fading() const {
  const auto settle = [this](const FadingAmount& columns, Read<Id> owner) {
    for (Row row = 0; row < owner.table().rows(); ++row) {
      const Row profile = table_.row(owner[row]);
      if (profile == no_row || faded_by_[profile] < 0 || faded_by_[profile] == half_life_) continue;
      columns.amount[row] = faded(columns, row, profile, faded_by_[profile]);
      columns.as_of[row] = lessons_[profile];
    }
  };
  settle(liked_, likings_.owner);
  settle(caused_, causes_.owner);
}

tumult_tally Profiles::tally(Row profile, Symbol name) const {
  const Row row = tallies_.by_name.find(table_.id(profile), name);
  return row != no_row ? tumult_tally{times_.read()[row], latest_.read()[row]} : tumult_tally{};
}

void Profiles::count(const CellWriter& cells, Row profile, Symbol name) const {
  const Row row = tallies_.by_name.obtain(cells.call, table_.id(profile), name);
  cells.set(counted_, profile, counted_[profile] + 1);
  cells.set(times_, row, times_[row] + 1);
  cells.set(latest_, row, counted_[profile]);
}

Edits Profiles::edits(Row profile, const MemeLibrary& library) const {
  std::vector<Row> buffer;
  Edits files;
  for (const Row row : edits_.by_profile.list(buffer, table_.id(profile))) {
    const Meme thing = library.find(edits_.name.read()[row]);
    const Meme meme = library.find(edits_.second.read()[row]);
    if (thing == no_meme || meme == no_meme) continue;
    set_link(files.try_emplace(thing, library.file(thing)).first->second, {meme, edited_strength_.read()[row]});
  }
  return files;
}

void Profiles::edit(const Call& call, Row profile, Symbol thing, Symbol meme, double strength) const {
  const Row row = edits_.by_pair.obtain(call, table_.id(profile), thing, meme);
  edited_strength_[row] = static_cast<float>(strength);
}

void Profiles::rename(const Call& call, CurrentNames& names) const {
  for (const Write<Symbol> column :
       {likings_.name, causes_.name, causes_.second, tallies_.name, edits_.name, edits_.second}) {
    for (Row row = 0; row < column.table().rows(); ++row) {
      if (const Symbol name = names.of(column[row]); name != column[row]) CellWriter{call}.set(column, row, name);
    }
  }
  const auto adding = [&](const FadingAmount& columns, Read<Id> owner) {
    return [this, &call, &columns, owner](Row kept, Row twin) {
      const Row profile = table_.row(owner[kept]);
      add_to({call}, columns, kept, profile, faded(columns, twin, profile));
    };
  };
  const auto add_tallies = [this](Row kept, Row twin) {
    times_[kept] += times_[twin];
    latest_[kept] = std::max(latest_[kept], latest_[twin]);
  };
  const auto keep_later = [this](Row kept, Row twin) { edited_strength_[kept] = edited_strength_[twin]; };
  merge_twins(call, adding(liked_, likings_.owner), likings_.by_name, likings_.owner, likings_.name.read());
  merge_twins(call, adding(caused_, causes_.owner), causes_.by_pair, causes_.owner, causes_.name.read(),
              causes_.second.read());
  merge_twins(call, add_tallies, tallies_.by_name, tallies_.owner, tallies_.name.read());
  merge_twins(call, keep_later, edits_.by_pair, edits_.owner, edits_.name.read(), edits_.second.read());
}

}  // namespace tumult::memes

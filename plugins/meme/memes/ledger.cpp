// The index follows the rows that it adds itself, and starts again after a load or a profile's removal.
#include "ledger.hpp"

namespace memes {

using tumult::Id;
using tumult::Row;
using tumult::Symbol;

Ledger::Ledger(const tumult::Setup& setup, const char* name, const char* help, const char* first, const char* second)
    : table_(setup.spawns(setup.table(name, help, {.flags = TUMULT_GUARDED, .owner = "profiles"}))),
      owner_(setup.write<Id>(name, "owner")),
      first_(column<Symbol>(setup, first, "Its name")),
      second_(second != nullptr ? column<Symbol>(setup, second, "Its name") : tumult::Write<Symbol>()) {}

void Ledger::allow_reading(const tumult::Setup& setup) const {
  for (const tumult_column* column : table_.columns()) setup.uses(column, TUMULT_READ);
}

void Ledger::enter(Row row) {
  Page& page = pages_[owner_.read()[row]];
  if (page.by_key.emplace(key(row), row).second) page.rows.push_back(row);
}

const Ledger::Page& Ledger::page(Id profile) {
  if (indexed_ != table_.changes()) {
    pages_.clear();
    for (Row row = 0; row < table_.rows(); ++row) enter(row);
    indexed_ = table_.changes();
  }
  return pages_[profile];
}

Row Ledger::find(Id profile, Key key) {
  const auto& rows = page(profile).by_key;
  const auto found = rows.find(key);
  return found != rows.end() ? found->second : tumult::no_row;
}

Row Ledger::find_or_add(const tumult::Call& call, Id profile, Key key) {
  if (const Row known = find(profile, key); known != tumult::no_row) return known;
  const Row row = call.spawn(table_);
  owner_[row] = profile;
  first_[row] = key.first;
  if (second_) second_[row] = key.second;
  enter(row);
  indexed_ = table_.changes();
  return row;
}

}  // namespace memes

#include "storage/table.hpp"

#include <utility>

#include "content/diagnostics.hpp"

namespace tumult::kernel {
namespace {

constexpr tumult_id id_limit = tumult_id{1} << 53U;
constexpr std::size_t journal_reach = 4096;

}  // namespace

void ColumnStore::fill(char* start, std::size_t count) const {
  const std::size_t total = count * row_bytes();
  if (total == 0) return;
  std::memcpy(start, initial.data(), row_bytes());
  for (std::size_t done = row_bytes(); done < total; done *= 2) {
    std::memcpy(start + done, start, std::min(done, total - done));
  }
}

void ColumnStore::publish() {
  // A pointer that the access check has hidden stays hidden.
  if (readable != nullptr) readable = cells.data();
  if (writable != nullptr) writable = cells.data();
  ++changes;
}

bool Population::index() {
  constexpr Row unseen = no_row - 1;
  row_of_slot.assign(ids.size() + free.size() + retired, unseen);
  const auto claim = [this](tumult_id id, Row row) {
    return id >= first_generation && id < id_limit && slot_of(id) < row_of_slot.size() &&
           std::exchange(row_of_slot[slot_of(id)], row) == unseen;
  };
  for (Row row = 0; row < ids.size(); ++row) {
    if (!claim(ids[row], row)) return false;
  }
  const bool sound = std::ranges::all_of(free, [&](tumult_id id) { return claim(id, no_row); });
  if (retired != 0) std::ranges::replace(row_of_slot, unseen, no_row);
  return sound;
}

ColumnStore& TableStore::column(std::string_view name) {
  const auto [entry, fresh] = by_name_.try_emplace(std::string(name));
  ColumnStore& column = entry->second;
  if (fresh) {
    column.cells = Buffer(memory_);
    static_cast<tumult_column&>(column) = {.size = sizeof(tumult_column),
                                           .name = entry->first.c_str(),
                                           .table = this,
                                           .readable = column.cells.data(),
                                           .writable = column.cells.data()};
  }
  return column;
}

const ColumnStore& ColumnStore::known_as() const {
  TableStore* const original = store_of(table).original;
  const ColumnStore* const copied = original != nullptr ? original->find(name) : nullptr;
  return copied != nullptr && copied->type == type && copied->target == target ? *copied : *this;
}

ColumnStore* TableStore::find(std::string_view name) {
  const auto found = by_name_.find(name);
  return found != by_name_.end() && found->second.defined() ? &found->second : nullptr;
}

ColumnStore& TableStore::existing(std::string_view name) {
  if (ColumnStore* found = find(name)) return *found;
  std::vector<std::string_view> known;
  for (const ColumnStore* column : stores_) {
    if ((column->flags & TUMULT_PRIVATE) == 0) known.emplace_back(column->name);
  }
  throw Error(unknown_name(join(this->name, " column"), name, known));
}

void TableStore::add(ColumnStore& column) {
  column.offset = row_bytes_;
  row_bytes_ += column.row_bytes();
  stores_.push_back(&column);
  columns_.push_back(&column);
  columns = columns_.data();
  column_count = static_cast<std::uint32_t>(columns_.size());
}

Row TableStore::spawn(std::uint64_t count) {
  const Row first = rows;
  if (count > most_rows - first || (first + count) * row_bytes_ > largest_table) {
    throw Error(join("the table ", backquoted(name), " cannot take ", std::to_string(count),
                     " more rows: the limits are ", std::to_string(most_rows), " rows and ",
                     std::to_string(largest_table >> 30U), " GB"));
  }
  if (count == 0) return first;
  const auto last = static_cast<Row>(first + count);
  for (ColumnStore* column : stores_) {
    column->cells.reserve(last * column->row_bytes(), first * column->row_bytes());
    column->fill(column->cell(first), count);
    column->publish();
    ++column->moves;
  }
  auto& [all_ids, free, retired, row_of] = population_;
  all_ids.resize(last);
  for (Row row = first; row < last; ++row) {
    if (free.empty()) {
      all_ids[row] = first_generation + row_of.size();
      row_of.push_back(row);
    } else {
      all_ids[row] = free.back();
      free.pop_back();
      row_of[slot_of(all_ids[row])] = row;
    }
    note(all_ids[row], true);
  }
  publish();
  return first;
}

void TableStore::unspawn(Row rows_before, std::uint32_t slots_before) {
  for (; population_.ids.size() > rows_before; population_.ids.pop_back()) {
    const tumult_id id = population_.ids.back();
    population_.row_of_slot[slot_of(id)] = no_row;
    if (slot_of(id) < slots_before) population_.free.push_back(id);
  }
  population_.row_of_slot.resize(slots_before);
  exchange(population_);
  for (ColumnStore* column : stores_) column->publish();
}

void TableStore::remove(std::span<const tumult_id> doomed, const BeforeRemoving& before) {
  if (!removal_hooks.empty()) before(*this, doomed);
  const Row rows_before = rows;
  for (const tumult_id id : doomed) {
    const Row row = tumult_row_of(this, id);
    if (row == no_row) continue;
    for (Index& index : indexes_) index.before_removing(row);
    const Row last = --rows;
    for (const ColumnStore* column : stores_) std::memmove(column->cell(row), column->cell(last), column->row_bytes());
    population_.ids[row] = population_.ids[last];
    population_.row_of_slot[slot_of(population_.ids[row])] = row;
    population_.row_of_slot[slot_of(id)] = no_row;
    if (id + first_generation < id_limit) {
      population_.free.push_back(id + first_generation);
    } else {
      ++population_.retired;
    }
    note(id, false);
  }
  if (rows == rows_before) return;
  population_.ids.resize(rows);
  for (ColumnStore* column : stores_) {
    column->publish();
    ++column->moves;
  }
  publish();
  for (ColumnStore* column : owned) store_of(column->table).remove_owned_by(column, doomed, before);
}

void TableStore::remove_owned_by(ColumnStore* column, std::span<const tumult_id> gone, const BeforeRemoving& before) {
  if (rows == 0) return;
  Index& by_owner = index({&column, 1});
  orphan_rows_.clear();
  for (const tumult_id id : gone) by_owner.each(&id, [this](Row row) { orphan_rows_.push_back(row); });
  if (orphan_rows_.empty()) return;
  std::sort(orphan_rows_.begin(), orphan_rows_.end());
  // Rows may own others of their own table, so the list is out of the way meanwhile.
  std::vector<tumult_id> orphans = std::move(orphans_);
  orphans.clear();
  for (const Row row : orphan_rows_) orphans.push_back(ids[row]);
  remove(orphans, before);
  orphans_ = std::move(orphans);
}

Index& TableStore::index(std::span<ColumnStore* const> keys) {
  for (Index& index : indexes_) {
    if (std::ranges::equal(index.keys(), keys)) return index;
  }
  return indexes_.emplace_back(keys, memory_);
}

ColumnStore* TableStore::names() {
  ColumnStore* column = find("name");
  return column != nullptr && column->type == TUMULT_SYMBOL && column->lanes == 1 ? column : nullptr;
}

Row TableStore::row_named(Symbol name) {
  ColumnStore* const column = names();
  const auto key = static_cast<std::uint64_t>(name);
  return column != nullptr ? index({&column, 1}).find(&key) : no_row;
}

void TableStore::touch(const ColumnStore* column, Row row) {
  for (Index& index : indexes_) index.touch(column, row);
}

void TableStore::clear() {
  population_.ids.clear();
  population_.free.clear();
  population_.retired = 0;
  population_.row_of_slot.clear();
  exchange(population_);
  for (ColumnStore* column : stores_) column->publish();
}

void TableStore::exchange(Population& other) {
  if (&other != &population_) std::swap(population_, other);
  journal_.clear();
  ++changes;
  publish();
}

void TableStore::note(tumult_id id, bool added) {
  if (journal_.size() == 2 * journal_reach) journal_.erase(journal_.begin(), journal_.begin() + journal_reach);
  journal_.push_back({id, added ? 1U : 0U});
  ++changes;
}

void TableStore::publish() {
  rows = static_cast<Row>(population_.ids.size());
  ids = population_.ids.data();
  slots = static_cast<std::uint32_t>(population_.row_of_slot.size());
  row_of_slot = population_.row_of_slot.data();
  journal = journal_.data();
  journal_count = static_cast<std::uint32_t>(journal_.size());
}

}  // namespace tumult::kernel

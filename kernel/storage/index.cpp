#include "storage/index.hpp"

#include <bit>
#include <utility>

#include "storage/table.hpp"

namespace tumult::kernel {

Row Index::find(const std::uint64_t* key) {
  Row first = no_row;
  each(key, [&first](Row row) { first = std::min(first, row); });
  return first;
}

void Index::touch(const ColumnStore* column, Row row) {
  if (row >= links_.size() || (column != nullptr && std::ranges::find(keys_, column) == keys_.end())) return;
  stamp_ = 0;
  touched_.push_back(row);
  if (touched_.size() <= links_.size()) return;
  // Nobody is searching, and by now it is quicker to start again.
  touched_.clear();
  links_.clear();
  heads_.clear();
}

void Index::before_removing(Row row) {
  if (heads_.empty()) return;
  add_new_and_touched();
  const auto last = static_cast<Row>(links_.size() - 1);
  relink(row, links_[last].hash);
  relink(last, 0);
  links_.pop_back();
}

std::uint64_t Index::stamp() const {
  std::uint64_t sum = 1;
  for (const ColumnStore* column : keys_) sum += column->changes;
  return sum;
}

std::uint32_t Index::hash_of(const std::uint64_t* key) const {
  if (*key == 0) return 0;
  std::uint64_t mixed = 0;
  for (const std::uint64_t part : std::span(key, keys_.size())) {
    mixed = (mixed ^ part) * 0x9e3779b97f4a7c15U;
    mixed ^= mixed >> 32U;
  }
  return static_cast<std::uint32_t>(mixed) | 1U << 31U;
}

bool Index::holds(Row row, const std::uint64_t* key) const {
  return std::ranges::all_of(keys_, [&](const ColumnStore* column) { return column->words()[row] == *key++; });
}

void Index::catch_up() {
  const std::scoped_lock lock(catching_up_);
  if (stamp_ == stamp()) return;
  std::uint64_t writes = 0;
  for (const ColumnStore* column : keys_) writes += column->changes - column->moves;
  const std::size_t doubtful = std::exchange(writes_, writes) != writes ? links_.size() : 0;
  add_new_and_touched();
  for (Row row = 0; row < std::min(doubtful, links_.size()); ++row) refresh(row);
  stamp_.store(stamp(), std::memory_order_release);
}

void Index::add_new_and_touched() {
  const Row rows = keys_.front()->table->rows;
  for (; links_.size() > rows; links_.pop_back()) relink(static_cast<Row>(links_.size() - 1), 0);
  if (heads_.size() <= rows) {
    heads_.assign(std::bit_ceil(rows + 1U), no_row);
    links_.clear();
  }
  for (const Row row : touched_) {
    if (row < links_.size()) refresh(row);
  }
  touched_.clear();
  const auto known = static_cast<Row>(links_.size());
  links_.resize(rows);
  for (Row row = known; row < rows; ++row) refresh(row);
}

void Index::refresh(Row row) {
  std::array<std::uint64_t, most_keys> key{};
  for (std::size_t part = 0; part < keys_.size(); ++part) key[part] = keys_[part]->words()[row];
  relink(row, hash_of(key.data()));
}

void Index::relink(Row row, std::uint32_t hash) {
  Link& link = links_[row];
  if (link.hash == hash) return;
  if (link.hash != 0) {
    (link.previous != no_row ? links_[link.previous].next : head(link.hash)) = link.next;
    if (link.next != no_row) links_[link.next].previous = link.previous;
  }
  link = {hash, hash != 0 ? std::exchange(head(hash), row) : no_row, no_row};
  if (link.next != no_row) links_[link.next].previous = row;
}

}  // namespace tumult::kernel

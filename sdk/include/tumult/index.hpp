// Finds a table's rows by the cells of its symbol and id columns: a row by its name, or children by their owner. The
// kernel keeps each index up to date, and shares it among all who ask for the same columns.
#pragma once

#include <tumult/setup.hpp>

namespace tumult {

/// Each of `Keys` is Symbol or Id. Rows whose first key is zero are not found. Chunks may search at once.
template <class... Keys>
class Index {
 public:
  Index() = default;
  /// Declares reading the columns at any row.
  explicit Index(const Setup& setup, Read<Keys>... columns) : kernel_(&setup.kernel()), columns_{columns.raw()...} {
    index_ = kernel_->use_index(setup.scope(), columns_.data(), columns_.size());
  }

  explicit operator bool() const { return index_ != nullptr; }
  Table table() const { return Table(columns_[0]->table); }

  /// The first row with these keys, or `no_row`.
  Row find(Keys... keys) const {
    const std::array key{static_cast<std::uint64_t>(keys)...};
    Row row = no_row;
    kernel_->find_rows(index_, key.data(), 1, &row);
    return row;
  }

  /// The same, spawned if need be.
  Row obtain(const Call& call, Keys... keys) const {
    if (const Row row = find(keys...); row != no_row) return row;
    const Row row = call.spawn(table());
    auto column = columns_.begin();
    ((Write<Keys>(*column++)[row] = keys), ...);
    return row;
  }

  /// Every row with these keys, in rising order. They lie in `rows`.
  std::span<const Row> list(std::vector<Row>& rows, Keys... keys) const {
    const std::array key{static_cast<std::uint64_t>(keys)...};
    for (;;) {
      const Row count = kernel_->list_rows(index_, key.data(), rows.data(), static_cast<Row>(rows.size()));
      if (count <= rows.size()) return {rows.data(), count};
      rows.resize(count);
    }
  }

  const tumult_index* raw() const { return index_; }

 private:
  const tumult_kernel* kernel_ = nullptr;
  std::array<const tumult_column*, sizeof...(Keys)> columns_{};
  const tumult_index* index_ = nullptr;
};

}  // namespace tumult

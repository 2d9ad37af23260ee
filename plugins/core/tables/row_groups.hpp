// Speeds up `change` and `remove` for many subjects. When a part of `where` is like `room == self.room`, the table is
// sorted by that column once, and each subject tests only the rows that have its value.
#pragma once

#include <optional>
#include <tumult/services/expressions.hpp>

namespace tumult::tables {

class RowGroups {
 public:
  using Sorted = std::vector<std::pair<std::uint64_t, Row>>;

  /// `names` are those of the table's rows. It gives nothing unless there is such a part, whose column is not
  /// `written`.
  static std::optional<RowGroups> of(const Setup& setup, Value where, const Vocabulary& names,
                                     std::span<const tumult_column* const> written);

  void sort(Sorted& sorted) const;
  /// Sets `rows` to those that may match, in their order. `any_row` is one row of the table with the subject's inputs.
  void find(const Call& call, const Sorted& sorted, const Batch& any_row, std::vector<Row>& rows) const;

 private:
  RowGroups(const tumult_column* column, Program wanted) : column_(column), wanted_(std::move(wanted)) {}

  /// Values that are equal have the same key.
  template <class T>
  std::uint64_t key(T value) const;

  const tumult_column* column_;
  Program wanted_;
};

}  // namespace tumult::tables

// Speeds up `change` and `remove` for many subjects. When a part of `where` is like `room == self.room`, or like
// `distance(it, self) < 5`, each subject tests only the rows that have its value or are near it.
#pragma once

#include <optional>
#include <tumult/neighbours.hpp>
#include <tumult/services/expressions.hpp>

namespace tumult::tables {

class RowSearch {
 public:
  /// One worker's summary of the column. It never affects a result.
  struct Cache {
    /// The tick and the column's changes, if the summary may outlast one list of subjects.
    std::optional<std::pair<Tick, std::uint64_t>> version;
    std::uint64_t searches = 0;
    bool built = false;
    std::vector<std::pair<std::uint64_t, Row>> sorted;
    std::vector<Vec3> positions;
    std::optional<Neighbours> neighbours;
  };

  /// `names` are those of the table's rows, and `written` are the columns that the effect sets. It gives nothing
  /// unless there is such a part.
  static std::optional<RowSearch> of(const Setup& setup, Value where, const Vocabulary& names,
                                     std::span<const tumult_column* const> written);

  /// Before each list of subjects.
  void prepare(const Call& call, Cache& cache, Row subjects) const;
  /// Sets `rows` to those that may match, in their order; or says false if every row must be tested. `subject` has
  /// the subject's inputs, and no row.
  bool find(const Call& call, Cache& cache, const Batch& subject, std::vector<Row>& rows) const;

 private:
  class Reader;

  RowSearch(const Setup& setup, const tumult_column* column, Program value, Program radius);

  bool find_by_index(const Call& call, const Batch& subject, std::vector<Row>& rows) const;
  bool find_number(const Call& call, Cache& cache, const Batch& subject, std::vector<Row>& rows) const;
  bool find_near(const Call& call, Cache& cache, const Batch& subject, std::vector<Row>& rows) const;

  const tumult_column* column_;
  Program value_;                        ///< What the column must hold, or be near.
  Program radius_;                       ///< Only for a distance.
  const tumult_index* index_ = nullptr;  ///< The kernel's, for symbols and ids. It follows writes.
  Axes axes_;
};

}  // namespace tumult::tables

// A step that sums up another table for each row.
#pragma once

#include <optional>
#include <tumult/unstable/hash_table.hpp>

#include "code.hpp"
#include "near_rows.hpp"

namespace tumult::expressions {

enum class Fold { count, any, all, sum, mean, min, max, first, best, least, pick };

/// What has been seen of one group of rows.
struct Tally {
  Row count = 0;
  Row chosen = no_row;
  double value = 0;
  Fault fault = Fault::none;  ///< One row's fault leaves the group with no value.
};

/// One worker's latest summary of the table, and what it depended on. It is a cache, and never affects a result.
struct alignas(64) AggregateCache {
  std::uint64_t serial = 0;
  std::optional<std::array<std::uint64_t, 3>> version{};  ///< Of what it read, if it may outlast its run.
  std::vector<Scalar> captured;
  std::vector<const void*> inputs;

  HashTable<Word, Row> groups;  ///< Numbered from 1. Group 0 is empty, for keys that no row has.
  std::vector<Row> group_of;
  std::vector<Tally> tallies;
  std::vector<Row> kept;
  std::vector<Row> members;  ///< Rows by group; those of group g begin at starts[g].
  std::vector<Row> starts;
  std::vector<Tally> alone;    ///< For each row, if one is left out: the tally of that row by itself,
  std::vector<Tally> without;  ///< and of its group without it.
  NearRows near_rows;
};

/// Says that only the rows near some position can matter to an aggregate.
struct Vicinity {
  const tumult_column* positions = nullptr;
  std::array<Operand, 3> centre{};           ///< These are f64 values of the outer row.
  std::optional<Operand> radius{};           ///< With none, the aggregate is of the least distance.
  const tumult_column* own_radii = nullptr;  ///< A number of each row that adds to the radius.
  Axes axes{};
};

/// Its step's operand a is the current row's key, b its random number, and c the id of a row to leave out.
struct Aggregate {
  Fold fold = Fold::count;
  Code body{};  ///< Over the table's rows. Its inputs are the captures, for one outer row.
  Operand keep{};
  Operand value{};
  Code grouping{};  ///< Gives `key`, if only the rows whose key is the current row's are wanted.
  std::optional<Operand> key{};
  std::vector<Operand> captures{};
  bool leaves_one_out = false;
  bool counts_the_rest = false;  ///< It gives how many rows are not kept, so that far rows need not be looked at.
  std::optional<Vicinity> vicinity{};
  Reads reads{};
  bool ambiguous = false;  ///< Its author has been warned of an `it`.
  mutable std::vector<AggregateCache> caches{};

  /// Whether the body must be run again for each outer row.
  bool correlated() const;
};

void aggregate_step(const Step& step, Frame& frame);

}  // namespace tumult::expressions

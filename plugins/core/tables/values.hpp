// Maps from columns to values, as in starting rows, archetypes and effects.
#pragma once

#include <tumult/index.hpp>
#include <tumult/unstable/effects.hpp>

namespace tumult::tables {

/// A table's column of symbols of that name, or false. It declares no access.
Read<Symbol> symbol_column(Table table, std::string_view name);

/// The expression in a text that begins with "=", or nothing.
std::optional<std::string> formula_in(Value value);

/// One column's value. It is a fixed cell, a row's name or a program, since most need no program.
class Setter {
 public:
  /// With `in_place` the vocabulary's rows are the column's own, for `apply`; without, it is for `evaluate`.
  Setter(const Setup& setup, const tumult_column* column, Value value, const Vocabulary& names, bool in_place);

  const tumult_column* column() const { return column_; }
  bool fixed() const { return !cell_.empty(); }
  bool computed() const { return static_cast<bool>(program_); }
  bool random() const { return program_ && program_.random(); }
  /// Whether its expression has this name in it, if only as a part of another.
  bool mentions(std::string_view name) const;
  /// Makes an expression that always has the same value a fixed cell.
  void fold_constant(const Setup& setup, Vocabulary names);
  /// Its value, or null if that takes a program or names a row that is not there. It may lie in `named`.
  const void* cell(Id& named) const;

  /// While starting: reports a row's name that no row has, with the nearest.
  bool finds_its_row(const Call& call) const;
  /// Says whether it went without a fault.
  bool apply(const Call& call, const Batch& rows) const;
  /// Writes a cell for each row of the batch to `cells`, and adds to `faulted` the indexes of those that have none.
  void evaluate(const Call& call, const Batch& rows, std::byte* cells, std::vector<Row>& faulted) const;

 private:
  void read_row_name(const Setup& setup);
  void compile(const Setup& setup, const Vocabulary& names, bool in_place);
  /// As `cell`, with a fault for each row of the batch if the row that it names is not there.
  const void* cell_for(const Call& call, const Batch& rows, Id& named) const;

  const tumult_column* column_;
  Table rows_;  ///< The table of its batches, if they have one.
  Value value_;
  std::size_t size_;
  std::string cell_;
  Index<Symbol> row_names_;
  Program program_;
};

/// The column that a key of such a map names, if content may set it; otherwise null, with the mistake reported.
const tumult_column* settable_column(const Setup& setup, Table table, Value entry);

/// A Setter for each entry of such a map.
std::vector<Setter> setters_of(const Setup& setup, Table table, Value values, const Vocabulary& names, bool in_place);

/// The input `index`, which counts new rows from 0, and its cells for `count` rows.
inline tumult_input index_input() { return row_input<std::uint32_t>("index"); }
const std::uint32_t* indexes(std::vector<std::uint32_t>& cells, std::uint32_t count);

}  // namespace tumult::tables

// Maps from columns to values, as in starting rows, archetypes and effects.
#pragma once

#include <tumult/services/expressions.hpp>
#include <unordered_map>

namespace tables {

/// Rows by name. One is kept only while the first rows are made, when many are looked up.
using Directory = std::unordered_map<const tumult_column*, std::unordered_map<tumult::Symbol, tumult::Id>>;

/// The first row whose name that is, or none.
tumult::Id find_named(tumult::Read<tumult::Symbol> names, tumult::Symbol name, Directory* directory = nullptr);

/// A table's column of names, which `setup` may then read; false if it has none.
tumult::Read<tumult::Symbol> names_of(const tumult::Setup& setup, const tumult_table* table);

/// The expression in a text that begins with "=", or nothing.
std::optional<std::string> formula_in(tumult::Value value);

using tumult::cell_bytes;

/// One column's value. It is fixed bytes, a row's name or a program, since most need no program.
class Setter {
 public:
  /// With `in_place` the vocabulary's rows are the column's own, for `apply`; without, it is for `evaluate`.
  Setter(const tumult::Setup& setup, const tumult_column* column, tumult::Value value, const tumult::Vocabulary& names,
         bool in_place);

  const tumult_column* column() const { return column_; }
  const tumult::Program& program() const { return program_; }
  bool fixed() const { return !bytes_.empty(); }

  void apply(const tumult::Call& call, const tumult::Batch& rows, Directory* directory = nullptr) const;
  /// Writes a cell for each row of the batch to `cells`.
  void evaluate(const tumult::Call& call, const tumult::Batch& rows, std::byte* cells) const;

 private:
  bool read_fixed(const tumult::Setup& setup, tumult::Value value);
  void compile(const tumult::Setup& setup, tumult::Value value, const tumult::Vocabulary& names, bool in_place);
  template <class Use>
  void with_cell(Directory* directory, Use&& use) const;

  const tumult_column* column_;
  std::string bytes_;
  tumult::Read<tumult::Symbol> row_names_;
  tumult::Value row_name_;
  tumult::Program program_;
};

/// The column that a key of such a map names, if content may set it; otherwise null, with the fault reported.
const tumult_column* settable_column(const tumult::Setup& setup, tumult::Table table, tumult::Value entry);

/// The input `index`, which counts new rows from 0, and its cells for `count` rows.
tumult_input index_input();
const std::uint32_t* indexes(std::vector<std::uint32_t>& cells, std::uint32_t count);

}  // namespace tables

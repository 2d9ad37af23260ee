// What the compilers of one program, and of the aggregates within it, have in common. All the access that a program
// needs is declared to the kernel here.
#pragma once

#include <string>
#include <tumult/setup.hpp>
#include <vector>

#include "code.hpp"
#include "syntax.hpp"

namespace tumult::expressions {

using Functions = std::vector<Provider<tumult_function>>;

/// A row that content names outright, and that must therefore be there at the start.
struct NamedRow {
  const tumult_table* table;
  const tumult_index* by_name;
  std::string name;
  Place place;
};

constexpr Word next_stream(Word stream) { return stream * 0x9E3779B97F4A7C15U + 1; }

struct Compilation {
  Setup setup;
  tumult_vocabulary vocabulary;
  const Functions& functions;
  Place place;
  Compiled& program;
  Word stream = 0;  ///< The next use of chance follows from this one.
  std::vector<NamedRow> named_rows{};
  std::vector<const tumult_column*> reads{};
  bool calls_at_any_row = false;  ///< A plugin's function may read other rows.

  bool has(std::uint32_t flag) const { return (vocabulary.flags & flag) != 0; }
  std::span<const tumult_input> inputs() const { return {vocabulary.inputs, vocabulary.input_count}; }
  std::vector<std::string> table_names() const;
  /// A literal number, or a duration in seconds.
  double value_of(const SyntaxNode& number) const;

  void reads_column(const tumult_column* column, bool any_row);
  void writes_column(const tumult_column* column, bool any_row);
  void reads_rows(const tumult_table* table) const;
  void calls(const Provider<tumult_function>& function, bool any_row);
  /// The kernel's index of a table's rows by their names.
  const tumult_index* index_by_name(const tumult_table* table, const SyntaxNode& node);
};

}  // namespace tumult::expressions

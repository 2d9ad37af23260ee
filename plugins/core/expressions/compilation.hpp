// What the compilers of one program, and of the aggregates within it, have in common. All the access that a program
// needs is declared to the kernel here.
#pragma once

#include <functional>
#include <string>
#include <tumult/setup.hpp>
#include <unordered_map>
#include <unordered_set>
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

/// Defines, for each f32 column that is added to, the f64 column that holds its sums. See `add_exactly`.
class ExactSums {
 public:
  explicit ExactSums(const Setup& setup) : setup_(setup) {}
  const tumult_column* of(const tumult_column* column);
  bool holds(const tumult_column* column) const { return all_.contains(column); }

 private:
  Setup setup_;
  std::unordered_map<const tumult_column*, const tumult_column*> defined_;
  std::unordered_set<const tumult_column*> all_;
};

constexpr Word next_stream(Word stream) { return stream * 0x9E3779B97F4A7C15U + 1; }

/// Whether a statement or a comparison, apart from the comparisons within it, reads the calendar's count of seconds.
bool counts_calendar_seconds(const SyntaxNode& node);

struct Compilation {
  Setup setup;
  tumult_vocabulary vocabulary;
  const Functions& functions;
  ExactSums& sums;
  Place place;
  Compiled& program;
  std::function<Word()> take_stream{};  ///< Called at its first use of chance.
  Word stream = 0;                      ///< The next use follows from this one.
  std::vector<NamedRow> named_rows{};
  Reads reads{};                  ///< Of the innermost aggregate being compiled, or else of the program.
  bool on_calendar = false;       ///< The comparison or statement being compiled is in the calendar's seconds.
  bool converts_clocks = false;   ///< The statement names `calendar.rate`.
  bool calls_at_any_row = false;  ///< A plugin's function may read other rows.

  bool has(std::uint32_t flag) const { return (vocabulary.flags & flag) != 0; }
  /// Whether slips are looked for. A private or quiet program is compiled again in earnest, or is not content.
  bool checks() const { return !has(TUMULT_COMPILE_PRIVATE | TUMULT_COMPILE_QUIET); }
  void warn(const std::string& message) const {
    if (checks()) setup.warn(place, message);
  }
  /// The value of `dt`, which the caller may have bound to its own period.
  double dt() const;
  std::span<const tumult_input> inputs() const { return {vocabulary.inputs, vocabulary.input_count}; }
  std::vector<std::string> table_names() const;
  /// A literal number, or a duration in seconds.
  double value_of(const SyntaxNode& number) const;

  void reads_column(const tumult_column* column, bool any_row);
  void writes_column(const tumult_column* column, bool any_row);
  void reads_rows(const tumult_table* table);
  /// Ends an aggregate: gives what it reads, and adds that to what had been read `outside` it.
  Reads end_aggregate(Reads outside);
  void calls(const Provider<tumult_function>& function, bool any_row);
  /// Where sums in the column are kept exact, or null if they need not be.
  const tumult_column* exact_sum(const tumult_column* column);
  /// The kernel's index of a table's rows by their names.
  const tumult_index* index_by_name(const tumult_table* table, const SyntaxNode& node);
};

}  // namespace tumult::expressions

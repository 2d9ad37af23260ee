// A compiled program: a straight line of steps, each of which fills one slot with a value for every row of a block.
// There are no jumps. Both sides of a choice are worked out, and a step's guard says for which rows it counts.
#pragma once

#include <tumult/services/expressions.h>

#include <limits>
#include <memory>
#include <string>
#include <tumult/columns.hpp>
#include <vector>

namespace tumult::expressions {

using Flag = std::uint8_t;
using Word = std::uint64_t;  ///< A symbol or an id.

enum class CellType : std::uint8_t { flag, f32, f64, word };

/// Calls `visit(T{})` with the T that a cell is.
template <class Visit>
decltype(auto) visit_cell(CellType cell, Visit&& visit) {
  switch (cell) {
    case CellType::flag: return visit(Flag{});
    case CellType::f32: return visit(float{});
    case CellType::f64: return visit(double{});
    default: return visit(Word{});
  }
}

union Scalar {
  Word word;
  Flag flag;
  float f32;
  double f64;
};

inline constexpr std::uint32_t no_slot = UINT32_MAX;
inline constexpr std::uint32_t most_lanes = 4;

struct Operand {
  Scalar value{};  ///< A constant's.
  std::uint32_t slot = no_slot;
  CellType cell = CellType::f64;
  bool uniform = true;     ///< One value serves every row.
  bool weak = false;       ///< Like a literal, it takes on the precision of what it meets.
  bool unchecked = false;  ///< It may not be finite.

  bool constant() const { return slot == no_slot; }
};

enum class ValueKind : std::uint8_t { number, flag, text, id };

/// What is known of the values that a column, an input or a function gives. Literals are checked against it.
struct Domain {
  std::string names{};  ///< The set that its texts come from.
  std::string_view unit{};
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool whole = false;
};

/// A value of the language.
struct Term {
  ValueKind kind = ValueKind::number;
  std::array<Operand, most_lanes> lanes{};
  std::uint32_t width = 1;
  const tumult_table* target = nullptr;
  Domain domain{};
  std::vector<Word> literals{};  ///< The constant texts of which it may be one.

  const Operand& only() const { return lanes[0]; }
};

inline constexpr int unguarded = -1;

/// The rows for which `condition` is as wanted, and every guard further out is too.
struct Guard {
  Operand condition;
  Flag wanted = 1;
  int outer = unguarded;
};

/// Why a statement is skipped for a row.
enum class Fault : std::uint8_t { none, zero_divisor, not_a_number, long_text, unanswered, inherited };

/// What `chain_steps` may assume of a step.
enum class StepRole : std::uint8_t {
  other,
  pure,       ///< It fills one slot from its operands and the world, changes nothing else, and cannot fault.
  operation,  ///< It is pure, and applies the Operation in `detail` to a and b.
  check_finite,
  check_divisor
};

struct Frame;
struct Step;
using Run = void (*)(const Step&, Frame&);

struct Step {
  Run run = nullptr;
  Operand a{};
  Operand b{};
  Operand c{};
  std::uint32_t out = no_slot;
  bool uniform = false;
  int guard = unguarded;
  std::uint32_t statement = 0;
  const tumult_column* column = nullptr;
  const tumult_column* exact = nullptr;  ///< Where sums in `column` are kept.
  std::uint32_t lane = 0;
  Word detail = 0;                      ///< An input's index, a random stream or a kind of update.
  std::shared_ptr<const void> extra{};  ///< Whatever else `run` needs.
  const tumult_table* table = nullptr;
  StepRole role = StepRole::other;

  template <class T>
  const T& with() const {
    return *static_cast<const T*>(extra.get());
  }
};

/// A condition that is no more than "this column is, or is not, within these bounds".
struct ColumnTest {
  const tumult_column* column = nullptr;
  double low = 0;
  double high = 0;
  Word word = 0;  ///< For a symbol or an id, in place of the bounds.
  bool outside = false;
};

/// What some code depends on, beside its inputs and the clock.
struct Reads {
  std::vector<const tumult_column*> columns{};
  std::vector<const tumult_table*> tables{};
  bool functions = false;  ///< It calls a plugin's function, which may read anything.
  bool game = false;       ///< It asks the game, as it must again in a replay on any number of threads.
};

/// What the steps of a program and of its aggregates have in common.
struct SourceInfo {
  tumult_scope* scope = nullptr;
  Place place{};
  std::string excerpt;
  const tumult_table* stand_in = nullptr;  ///< The program's table, if that is its caller's own and not the world's.
  bool reports_faults = true;
};

struct Code {
  std::shared_ptr<const SourceInfo> source{};
  const tumult_table* table = nullptr;
  std::vector<Step> steps{};
  std::vector<Guard> guards{};
  std::uint32_t slots = 0;
  bool one_block = false;  ///< Its rows affect each other, so each step must finish them all before the next.
  bool spawns = false;     ///< It adds rows to its own table, whose cells may therefore move while it runs.
};

/// A name or a call in a program's text, by whose value the program can be explained.
struct NamedValue {
  std::string name;
  Term value;
  int guard = unguarded;
};

struct Compiled : tumult_program {
  Code code;
  Term result;
  ColumnTest test;
  std::vector<NamedValue> named_values;
  bool joins_texts = false;
  bool asks_game = false;
  std::vector<const tumult_column*> written;
  std::vector<const tumult_column*> read;
  std::vector<const tumult_column*> read_at_any_row;
};

}  // namespace tumult::expressions

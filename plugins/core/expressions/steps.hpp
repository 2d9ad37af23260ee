// The functions that steps run. Each takes the operands a, b and c, in that order, as far as it needs them.
#pragma once

#include <cmath>
#include <limits>

#include "code.hpp"

namespace tumult::expressions {

template <class Number>
unsigned not_finite(Number value) {
  return !(std::abs(value) <= std::numeric_limits<Number>::max());
}

// Arithmetic, in loops.cpp. Both operands of each are the same kind of cell.

enum class Operation { add, subtract, multiply, divide, least, most, less, at_most, equal, differs, both, either };

Run operation_step(Operation operation, const Operand& a, const Operand& b);
Run select_step(const Operand& then, const Operand& otherwise);
Run convert_step(CellType from, CellType to);
Run root_step(CellType cell);
/// Rounds the f64 a up or down to a whole number.
Run round_step(bool up);
Run check_finite_step(CellType cell);
Run check_divisor_step(CellType cell);

/// Adds the f64 a to the rows' own f32 cells, by way of `exact`, and gives the new cells.
Run add_to_own_step(const Operand& amount);
/// `add_exactly(a, b, c)`.
void exact_sum_step(const Step& step, Frame& frame);

/// Applies the MathFunction in `extra` to f64 operands.
using MathFunction = double (*)(double, double);
void formula_step(const Step& step, Frame& frame);

// Faults, in faults.cpp.

/// Skips this statement for the rows where statement number `detail` was skipped.
void inherit_faults_step(const Step& step, Frame& frame);
/// Whether statement number `detail` was skipped.
void skipped_step(const Step& step, Frame& frame);

// The world, in access.cpp.

enum class Update : Word { set, add, multiply, divide };

/// The rows' own cells.
Run load_step(std::uint32_t type);
Run store_step(std::uint32_t type);
/// A global's cell, or that of the row whose id is a. An update takes its value from b, and its kind from `detail`.
/// Where there is no such row a fetch gives 0, or with a `detail` the column's initial value.
Run fetch_step(std::uint32_t type, bool global);
Run update_step(std::uint32_t type, bool global);
/// Lane `lane` of the caller's input number `detail`, whose number of lanes is the constant a.
Run input_step(std::uint32_t type);
void self_step(const Step& step, Frame& frame);
/// Whether a is a row of `table`.
void exists_step(const Step& step, Frame& frame);
/// The id of the row of `table` whose name is a, by the index in `extra`.
void row_named_step(const Step& step, Frame& frame);
void tick_step(const Step& step, Frame& frame);
/// A number in [0, 1) from the stream `detail`, for the entity a. It depends on the tick if the constant b holds.
void random_step(const Step& step, Frame& frame);
void to_text_step(const Step& step, Frame& frame);
void join_step(const Step& step, Frame& frame);

class HostFunction;

/// A call of a plugin's function. Its step fills a slot for each lane of the result.
struct PluginCall {
  const tumult_function* function = nullptr;
  void* self = nullptr;
  HostFunction* host = nullptr;  ///< If it is the game's.
  std::vector<Term> arguments{};
  std::string_view name{};
};
void plugin_call_step(const Step& step, Frame& frame);

}  // namespace tumult::expressions

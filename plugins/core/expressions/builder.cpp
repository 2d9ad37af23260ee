// See builder.hpp.
#include "builder.hpp"

#include "cells.hpp"
#include "machine.hpp"
#include "syntax.hpp"

namespace tumult::expressions {
namespace {

double number_in(const Operand& constant) {
  return constant.cell == CellType::f32 ? constant.value.f32 : constant.value.f64;
}

bool adapts(const Operand& value) { return value.weak || value.cell == CellType::flag; }

/// The neighbour of a constant, toward `direction`, at its own precision.
double next_to(const Operand& constant, double direction) {
  if (constant.cell == CellType::f32) return std::nextafter(constant.value.f32, static_cast<float>(direction));
  return std::nextafter(constant.value.f64, direction);
}

}  // namespace

Operand number_constant(double number) { return {.value = {.f64 = number}, .weak = true}; }
Operand flag_constant(bool flag) { return {.value = {.flag = flag}, .cell = CellType::flag}; }
Operand word_constant(Word word) { return {.value = {.word = word}, .cell = CellType::word}; }

Operand CodeBuilder::add(Step step, CellType cell, std::uint32_t lanes) {
  const Operand result{.slot = code_.slots, .cell = cell, .uniform = step.uniform};
  step.out = code_.slots;
  step.guard = guard_;
  step.statement = statement_;
  code_.slots += lanes;
  code_.steps.push_back(std::move(step));
  return result;
}

Operand CodeBuilder::compute(Step step, CellType cell) {
  step.uniform = step.a.uniform && step.b.uniform && step.c.uniform;
  if (step.role == StepRole::other && cell != CellType::word)
    step.role = StepRole::pure;  // Texts are kept, and may fault.
  if (!step.a.constant() || !step.b.constant() || !step.c.constant()) return add(std::move(step), cell);
  Operand result{.cell = cell};
  const void* view = nullptr;
  const tumult_batch batch{};
  Frame frame{{}, code_, batch, nullptr, reinterpret_cast<std::byte*>(&result.value), &view};
  step.out = 0;
  step.run(step, frame);
  return result;
}

Operand CodeBuilder::operate(Operation operation, const Operand& a, const Operand& b, CellType cell) {
  const auto detail = static_cast<Word>(operation);
  return compute(
      {.run = operation_step(operation, a, b), .a = a, .b = b, .detail = detail, .role = StepRole::operation}, cell);
}

Operand CodeBuilder::load(const tumult_column* column, std::uint32_t lane) {
  for (const auto& [step, value] : loads_) {
    if (step.column == column && step.lane == lane) return value;
  }
  const Step step{.run = load_step(column->type), .column = column, .lane = lane, .role = StepRole::pure};
  return loads_.emplace_back(step, add(step, cell_of(column->type))).second;
}

void CodeBuilder::inherit_faults(std::uint32_t statement) {
  if (statement != statement_) add({.run = inherit_faults_step, .detail = statement}, CellType::flag, 0);
}

bool CodeBuilder::may_fault() const {
  for (auto step = code_.steps.rbegin(); step != code_.steps.rend() && step->statement == statement_; ++step) {
    if (step->role != StepRole::pure && step->role != StepRole::operation) return true;
  }
  return false;
}

Operand CodeBuilder::copy(const Operand& value) {
  if (column_of(value) == nullptr) return value;
  return compute({.run = convert_step(value.cell, value.cell), .a = value}, value.cell);
}

Operand CodeBuilder::convert(const Operand& value, CellType to) {
  if (value.cell == to) return value;
  Operand result = compute({.run = convert_step(value.cell, to), .a = value}, to);
  result.weak = to == CellType::f64 && adapts(value);
  result.unchecked = value.unchecked || value.cell == CellType::f64;
  return result;
}

void CodeBuilder::check(Run run, StepRole role, const Operand& value) {
  add({.run = run, .a = value, .uniform = value.uniform, .role = role}, value.cell, 0);
}

Operand CodeBuilder::checked(Operand value) {
  if (!value.unchecked) return value;
  value.unchecked = false;
  if (value.constant() && not_finite(number_in(value)) == 0) return value;
  if (value.constant() && guard_ == unguarded) throw CompileError{join("it ", describe(Fault::not_a_number))};
  check(check_finite_step(value.cell), StepRole::check_finite, value);
  return value;
}

void CodeBuilder::check_divisor(const Operand& value) {
  if (value.constant() && number_in(value) != 0) return;
  if (value.constant() && guard_ == unguarded) throw CompileError{join("it ", describe(Fault::zero_divisor))};
  check(check_divisor_step(value.cell), StepRole::check_divisor, value);
}

void CodeBuilder::match_precision(Operand& a, Operand& b) {
  const auto fits_f32 = [](const Operand& value) {
    if (value.cell != CellType::f64) return true;
    if (!value.weak || !value.constant() || value.value.f64 == 0) return value.weak;
    return std::isnormal(static_cast<float>(value.value.f64));
  };
  const bool narrow = (a.cell == CellType::f32 || b.cell == CellType::f32) && fits_f32(a) && fits_f32(b);
  a = convert(a, narrow ? CellType::f32 : CellType::f64);
  b = convert(b, narrow ? CellType::f32 : CellType::f64);
}

Operand CodeBuilder::arithmetic(Operation operation, Operand a, Operand b) {
  match_precision(a, b);
  const bool chooses = operation == Operation::least || operation == Operation::most;
  // These would hide an infinity.
  if (chooses) a = checked(a);
  if (chooses || operation == Operation::divide) b = checked(b);
  if (operation == Operation::divide) check_divisor(b);
  Operand result = operate(operation, a, b, a.cell);
  result.weak = a.weak && b.weak;
  result.unchecked = !chooses;
  return result;
}

Operand CodeBuilder::compare(Operation operation, Operand a, Operand b) {
  const bool equality = operation == Operation::equal || operation == Operation::differs;
  if (!equality || a.cell != b.cell) match_precision(a, b);
  a = checked(a);
  b = checked(b);
  const Operand result = operate(operation, a, b, CellType::flag);
  if (a.constant() != b.constant()) note_test(result, operation, a, b);
  return result;
}

Operand CodeBuilder::nearly_equal(Operand a, Operand b) {
  if (a.constant()) std::swap(a, b);
  const Operand tolerance = number_constant(std::numeric_limits<float>::epsilon());
  a = checked(a);
  const Operand reaches = compare(Operation::at_most, arithmetic(Operation::subtract, b, tolerance), a);
  return logic(Operation::both, reaches, compare(Operation::at_most, a, arithmetic(Operation::add, b, tolerance)));
}

Operand CodeBuilder::logic(Operation operation, const Operand& a, const Operand& b) {
  const Flag neutral = operation == Operation::both ? 1 : 0;
  if (a.constant()) return a.value.flag == neutral ? b : a;
  if (b.constant()) return b.value.flag == neutral ? a : b;
  // Flags are 0 or 1, so `a and not x` is `x < a`, and `a or not x` is `x <= a`.
  const Operation ordering = operation == Operation::both ? Operation::less : Operation::at_most;
  const auto negated = negations_.find(b.slot);
  const Operand result = negated != negations_.end() ? operate(ordering, negated->second, a, CellType::flag)
                                                     : operate(operation, a, b, CellType::flag);
  // Two ranges of one number make a range.
  const ColumnTest one = test_of(a);
  const ColumnTest other = test_of(b);
  const ColumnTest range{one.column, std::max(one.low, other.low), std::min(one.high, other.high)};
  if (operation == Operation::both && one.column != nullptr && one.column == other.column && !one.outside &&
      !other.outside && kind_of(one.column->type) == ValueKind::number && range.low <= range.high) {
    tests_[result.slot] = range;
  }
  return result;
}

Operand CodeBuilder::negation(const Operand& flag) {
  const Operand result = compare(Operation::equal, flag, flag_constant(false));
  if (!result.constant()) negations_[result.slot] = flag;
  return result;
}

Operand CodeBuilder::select(const Operand& condition, Operand then, Operand otherwise) {
  if (then.cell != otherwise.cell) match_precision(then, otherwise);
  if (condition.constant()) return condition.value.flag != 0 ? then : otherwise;
  Operand result = compute({.run = select_step(then, otherwise), .a = condition, .b = then, .c = otherwise}, then.cell);
  result.weak = then.weak && otherwise.weak;
  result.unchecked = then.unchecked || otherwise.unchecked;
  return result;
}

Operand CodeBuilder::root(const Operand& value) {
  const Operand number = value.cell == CellType::flag ? convert(value, CellType::f64) : value;
  Operand result = compute({.run = root_step(number.cell), .a = number}, number.cell);
  result.weak = number.weak;
  result.unchecked = true;
  return result;
}

Operand CodeBuilder::rounded(const Operand& value, bool up) {
  Operand result = compute({.run = round_step(up), .a = convert(checked(value), CellType::f64)}, CellType::f64);
  result.weak = value.weak || value.cell != CellType::f64;
  return result;
}

Operand CodeBuilder::formula(MathFunction function, const Operand& a, const Operand& b) {
  const Operand first = convert(checked(a), CellType::f64);
  const Operand second = convert(checked(b), CellType::f64);
  Operand result = compute(
      {.run = formula_step, .a = first, .b = second, .extra = std::make_shared<MathFunction>(function)}, CellType::f64);
  result.weak = (a.weak || a.cell != CellType::f64) && (b.weak || b.cell != CellType::f64);
  result.unchecked = true;
  return result;
}

const tumult_column* CodeBuilder::column_of(const Operand& value) const {
  for (const auto& [step, loaded] : loads_) {
    if (loaded.slot == value.slot && step.column->lanes == 1) return step.column;
  }
  return nullptr;
}

ColumnTest CodeBuilder::test_of(const Operand& flag) const {
  if (flag.cell != CellType::flag) return {};
  if (const tumult_column* column = column_of(flag)) return {.column = column, .outside = true};
  const auto found = tests_.find(flag.slot);
  return found != tests_.end() ? found->second : ColumnTest{};
}

void CodeBuilder::note_test(const Operand& result, Operation operation, const Operand& a, const Operand& b) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const Operand& constant = a.constant() ? a : b;
  const Operand& other = a.constant() ? b : a;
  ColumnTest test{.column = column_of(other), .outside = operation == Operation::differs};
  if (other.cell == CellType::flag) {
    const bool flips = test.outside == (constant.value.flag != 0);
    test = test_of(other);
    test.outside = test.outside != flips;
  } else if (other.cell == CellType::word) {
    test.word = constant.value.word;
  } else {
    test.low = test.high = number_in(constant);
    if (operation == Operation::less) test.low = test.high = next_to(constant, a.constant() ? infinity : -infinity);
    if (operation == Operation::less || operation == Operation::at_most) {
      (a.constant() ? test.high : test.low) = a.constant() ? infinity : -infinity;
    }
  }
  tests_[result.slot] = test;
}

}  // namespace tumult::expressions

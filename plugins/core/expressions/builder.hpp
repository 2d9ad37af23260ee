// Writes steps. It settles precision, works out what is constant at once, and puts a check wherever a number that is
// not finite would otherwise go unnoticed.
#pragma once

#include <map>

#include "steps.hpp"

namespace tumult::expressions {

Operand number_constant(double number);
Operand flag_constant(bool flag);
Operand word_constant(Word word);

class CodeBuilder {
 public:
  explicit CodeBuilder(Code& code) : code_(code) {}

  /// Adds a step that fills `lanes` slots, and gives the first.
  Operand add(Step step, CellType cell, std::uint32_t lanes = 1);
  /// As `add`, for a step whose value depends only on its operands.
  Operand compute(Step step, CellType cell);

  /// Runs `body`, whose steps count only where `condition` is as wanted.
  template <class Body>
  auto where(const Operand& condition, bool wanted, Body&& body) {
    const int outer = guard_;
    if (!condition.constant() || (condition.value.flag != 0) != wanted) {
      code_.guards.push_back({condition, wanted, outer});
      guard_ = static_cast<int>(code_.guards.size()) - 1;
    }
    auto result = body();
    guard_ = outer;
    return result;
  }

  Operand load(const tumult_column* column, std::uint32_t lane);
  /// Loads made so far may no longer show what the columns hold.
  void forget_loads() {
    loads_.clear();
    negations_.clear();
  }
  /// Starts the next statement of a script. A fault skips one statement.
  void next_statement() {
    forget_loads();
    guard_ = unguarded;
    ++statement_;
  }
  int guard() const { return guard_; }
  std::uint32_t statement() const { return statement_; }
  /// Skips this statement wherever an earlier one, whose value it uses, was skipped.
  void inherit_faults(std::uint32_t statement);
  /// Whether a step of this statement, so far, could find a fault.
  bool may_fault() const;
  /// A value that outlasts a store to the column that it came from.
  Operand copy(const Operand& value);

  Operand convert(const Operand& value, CellType to);
  Operand checked(Operand value);
  void check_divisor(const Operand& value);

  Operand arithmetic(Operation operation, Operand a, Operand b);
  Operand compare(Operation operation, Operand a, Operand b);
  /// Equal to within the last digit of an f32 of 1.
  Operand nearly_equal(Operand a, Operand b);
  Operand logic(Operation operation, const Operand& a, const Operand& b);
  Operand negation(const Operand& flag);
  Operand select(const Operand& condition, Operand then, Operand otherwise);
  Operand root(const Operand& value);
  Operand rounded(const Operand& value, bool up);
  Operand formula(MathFunction function, const Operand& a, const Operand& b = number_constant(0));

  /// The ColumnTest that a flag amounts to, if any.
  ColumnTest test_of(const Operand& flag) const;

 private:
  void match_precision(Operand& a, Operand& b);
  Operand operate(Operation operation, const Operand& a, const Operand& b, CellType cell);
  void check(Run run, StepRole role, const Operand& value);
  const tumult_column* column_of(const Operand& value) const;
  void note_test(const Operand& result, Operation operation, const Operand& a, const Operand& b);

  Code& code_;
  int guard_ = unguarded;
  std::uint32_t statement_ = 0;
  std::vector<std::pair<Step, Operand>> loads_;
  std::map<std::uint32_t, ColumnTest> tests_;
  std::map<std::uint32_t, Operand> negations_;  ///< For a slot that is `not x`, that x.
};

}  // namespace tumult::expressions

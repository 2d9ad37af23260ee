// Finds what is legal but is probably not what its author meant: a misspelt text, a number out of range, the wrong
// unit. Texts are handed to the kernel, which checks them once every set of names is complete.
#pragma once

#include "compilation.hpp"

namespace tumult::expressions {

/// A compiled value with its source.
struct Written {
  const Term& term;
  const SyntaxNode& node;
};

Domain domain_of(const tumult_column* column);
/// The range that `low` and `high` state, if they do.
void narrow(Domain& domain, double low, double high);

/// Has the texts that a value may be checked against a set.
void expect_names(const Compilation& compilation, const Term& value, const std::string& set);

/// The same for texts by which rows are looked up, and for the set that they come from.
void expect_rows_named(const Compilation& compilation, const Term& names, const tumult_table* table);
/// For a row that a statement sets. If `name` is a literal, it is an error that `table` can never have such a row.
void require_row_named(const Compilation& compilation, const SyntaxNode& name, const tumult_table* table);

/// `own_row` is how the current row is named here: `self`, or `it` inside an aggregate.
void check_comparison(const Compilation& compilation, const Written& left, std::string_view sign, const Written& right,
                      std::string_view own_row);
/// A run of `and` or of `or`, or a chain of comparisons, that comes out the same whatever its names hold.
void check_logic(const Compilation& compilation, const SyntaxNode& node);
/// A statement whose value is thrown away, or a subtraction that looks like a range.
void check_statements(const Compilation& compilation, std::span<const SyntaxNode> statements, bool is_script);
/// A column of durations, which counts real seconds, where the calendar's are meant.
void check_clock(const Compilation& compilation, const tumult_column* column);
/// `sign` is the assignment's.
void check_store(const Compilation& compilation, const tumult_column* column, std::string_view sign,
                 const Written& value);
/// A call of one of the language's own functions of numbers.
void check_call(const Compilation& compilation, const SyntaxNode& call, std::span<const Operand> arguments);
/// Has a plugin's function vet a call: once, or once for each text that an argument chooses among.
void check_arguments(const Compilation& compilation, const Provider<tumult_function>& function,
                     std::span<const Term> arguments);

}  // namespace tumult::expressions

// Puts a program's values into words, for people and tools.
#pragma once

#include <string>
#include <tumult/json.hpp>

#include "machine.hpp"

namespace tumult::expressions {

/// "`coins >= price`, where `coins` is 3 and `price` is 5", for the first row of a batch.
std::string explain(const EvaluationContext& context, const Compiled& program, tumult_batch batch);

/// Writes the value of a program that has no row.
void write_value(const EvaluationContext& context, const Compiled& program, Json& out);

}  // namespace tumult::expressions

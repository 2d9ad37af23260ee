// What a director has learned, for people to read and for scenarios to include.
#pragma once

#include "learner.hpp"

namespace tumult::director {

/// Writes the answer of `director.learned`.
void write_lessons(const Call& call, const DecisionContext& context, Learner& learner, Id director, Json& out);

}  // namespace tumult::director

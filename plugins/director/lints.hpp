// Finds content that loads, but cannot do what its designer meant.
#pragma once

#include "decision.hpp"

namespace tumult::director {

/// The stories must have been surveyed; `complete` says whether that has every beat.
void lint(const Setup& setup, const DecisionContext& context, bool complete);

}  // namespace tumult::director

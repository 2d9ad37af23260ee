// Finds content that loads, but cannot do what its designer meant.
#pragma once

#include "decision.hpp"

namespace tumult::director {

/// The outlook must hold a survey; `complete` says whether that has every beat.
void lint(const Setup& setup, const Knowledge& known, bool complete);

}  // namespace tumult::director

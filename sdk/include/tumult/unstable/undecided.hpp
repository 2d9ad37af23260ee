// One more answer that a leaf with a `tick` may give.
#pragma once

#include <tumult/kinds/behaviour.hpp>

namespace tumult {

/// As `running`, from a test that must wait for its turn. A reactive parent pauses the branch that was running, and
/// does not halt it.
inline constexpr Status undecided{0x40};

}  // namespace tumult

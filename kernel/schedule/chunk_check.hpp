// Part of checking access. Cells are reached through raw pointers, so a chunk that reads another's rows cannot be
// caught in the act; but it shows in the result. A few small chunks are run in one order and then in the other, and
// undone.
#pragma once

#include "schedule/scheduler.hpp"

namespace tumult::kernel {

/// Empty if the system's chunks kept to their own rows, and otherwise what they did. It changes no state.
std::string check_chunks(const SystemStore& system);

}  // namespace tumult::kernel

// Runs a recording again, and compares the state at each recorded hash.
#pragma once

#include "world.hpp"

namespace tumult::kernel {

/// Writes the answer that recording.h describes. `changes` holds what replaces or adds to the recorded source.
/// `hold` is given the world before its first tick, and keeps it alive.
void replay(const std::string& path, const Source& changes, const RunOptions& options,
            const std::function<World&(std::unique_ptr<World>)>& hold, Json& out);

}  // namespace tumult::kernel

// Finds the --set and --vary paths that name nothing.
#pragma once

#include <tumult/host.hpp>

namespace tumult::tools {

/// Throws, with the nearest name, if a setting adds a key that is most likely a slip: a near miss of a key beside it,
/// or a value that the rest of the content has no use for. `description` is of the world that `options` built.
/// If a game is `attached`, it may read any value, so only near misses are refused.
void require_settings_to_matter(const Options& options, Value description, bool attached = false);

}  // namespace tumult::tools

// Finds the --set and --vary paths that name nothing.
#pragma once

#include <tumult/host.hpp>

namespace tumult::tools {

/// Throws, with the nearest name, if a setting adds a key that is most likely a slip: a near miss of a key beside it,
/// or a value that the rest of the content has no use for. `description` is of the world that `options` built.
void require_settings_to_matter(const Options& options, Value description);

}  // namespace tumult::tools

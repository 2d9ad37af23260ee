// Checks the views that content declares against what the world has. docs/views.md gives their kinds and keys.
#pragma once

#include "world.hpp"

namespace tumult::kernel {

/// A view is from content if its member `setting` is the path to it in its plugin's settings. What is wrong in one is
/// only a warning, since the page passes over it and the world runs the same.
void check_views(World& world);

}  // namespace tumult::kernel

// The leaves that claim spots.
#pragma once

#include "chooser.hpp"

namespace needs {

void add_leaves(const Setup& setup, const Model& model, Chooser& chooser);

}  // namespace needs

// Decides which of the variables that trees create must be columns of every agent.
//
// It goes by words, before anything is compiled: a variable is shared if its name is also a word of another tree or of
// the scenario. So it may share too much, but never too little of what the scenario can name.
#pragma once

#include "registry.hpp"

namespace tumult::trees {

/// The names that only one tree has any use for. There are none unless keeping them to their trees would save each
/// agent a good many columns, since the game and the monitor may read any column by its name.
NameSet private_names(const Setup& setup, Table agents, const TreeDocuments& documents, const NodeRegistry& registry,
                      const std::vector<std::string>& roots);

}  // namespace tumult::trees

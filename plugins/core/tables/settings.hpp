// The plugin's larger settings. Each function declares one, and compiles it once the columns are all there.
#pragma once

#include "archetypes.hpp"

namespace tumult::tables {

/// Has the `rows` of the setting `tables` made when the world starts.
void add_starting_rows(const Setup& setup, Value tables, ArchetypeLibrary& archetypes);
void add_rules(const Setup& setup);
void add_commands(const Setup& setup);

}  // namespace tumult::tables

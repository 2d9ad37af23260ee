// The plugin's larger settings. Each function declares one, and compiles it once the columns are all there.
#pragma once

#include "archetypes.hpp"

namespace tumult::tables {

/// Defines the relations at once, and returns their setting.
Value define_relations(const Setup& setup);
/// Has the `rows` and the `file` of each table in these settings made when the world starts.
void add_starting_rows(const Setup& setup, std::initializer_list<Value> settings, ArchetypeLibrary& archetypes);
void add_rules(const Setup& setup);
void add_commands(const Setup& setup);

}  // namespace tumult::tables

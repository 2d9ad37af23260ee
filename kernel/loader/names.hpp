// Checks the texts that content gives against their sets of names, and says where a missing name could be had.
#pragma once

#include "world.hpp"

namespace tumult::kernel {

/// Where the names of a set are, with those of the sets that it takes in.
struct NameSources {
  std::vector<std::string_view> listed;
  std::vector<ColumnStore*> columns;  ///< Their cells are in it too.
};
NameSources sources_of(World& world, std::string_view set);

/// Whether play can add nothing to a set.
bool is_closed(World& world, std::string_view set);

/// Whether a set holds the name now.
bool is_in_set(World& world, std::string_view set, std::string_view name);

/// Whether all of a set's names are in its own list, and none in a table or in another set.
bool is_only_listed(const World& world, std::string_view set);

/// What an error calls a name of the set.
std::string kind_of_name(World& world, std::string_view set);

/// The names in a set, with those of the rows of the table that has its name.
std::vector<std::string_view> names_in(World& world, std::string_view set);

/// Reports the expected names that are not in their sets. The world's first rows must exist.
void check_expected_names(World& world);

/// Whether a key is a plugin or a setting anywhere, and so no name of the author's own.
bool is_declared_key(const World& world, std::string_view key);

/// A file that meant to change something that it includes, and misspelt its name, would silently add another.
void warn_of_near_misses(World& world);

/// Finds the new names under `renamed` that the content lacks, but nearly has. It warns of each, and gives the warnings
/// by the old name.
std::map<std::string, std::string> check_new_names(World& world);

/// To end an error: says which plugin would declare the name, if one that is not loaded would. Otherwise it is empty.
std::string supplier_advice(World& world, std::string_view name);

}  // namespace tumult::kernel

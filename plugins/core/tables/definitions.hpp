// The tables, globals and queues that content defines.
#pragma once

#include <tumult/setup.hpp>
#include <tumult/unstable/one_or_list.hpp>
#include <tumult/unstable/type_names.hpp>

namespace tumult::tables {

/// Declares the settings `tables`, `globals` and `queues`, defines what they describe, and returns the first.
Value define_tables(const Setup& setup);

/// Defines one entry of a map of columns.
void define_column(const Setup& setup, Table table, Value column);

/// The table that content names; if there is none, that is reported and the result is false.
Table named_table(const Setup& setup, std::string_view name, Place place);

bool is_relation(const Setup& setup, Table table);

/// Whether content may add and remove a table's rows. If not, that is reported.
bool has_open_rows(const Setup& setup, Table table, Place place);

/// The set that a type's texts come from, or nothing. For `one of a|b` it declares one, which is called `name`.
std::string set_of(const Setup& setup, const NamedType& type, const std::string& name);

}  // namespace tumult::tables

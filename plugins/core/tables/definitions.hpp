// The tables, globals and queues that content defines.
#pragma once

#include <tumult/setup.hpp>

namespace tables {

/// Declares the settings `tables`, `globals` and `queues`, defines what they describe, and returns the first.
tumult::Value define_tables(const tumult::Setup& setup);

/// The table that content names; if there is none, that is reported and the result is false.
tumult::Table named_table(const tumult::Setup& setup, std::string_view name, tumult::Place place);

/// Reports a table whose rows content may not add or remove, and otherwise declares doing so.
bool claim_rows(const tumult::Setup& setup, tumult::Table table, tumult::Place place);

}  // namespace tables

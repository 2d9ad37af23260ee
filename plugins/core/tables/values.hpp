// Maps from columns to values, as in starting rows, archetypes and effects.
#pragma once

#include <tumult/unstable/setter.hpp>

namespace tumult::tables {

/// The column that a key of such a map names, if content may set it; otherwise null, with the mistake reported.
const tumult_column* settable_column(const Setup& setup, Table table, Value entry);

/// A Setter for each entry of such a map.
std::vector<Setter> setters_of(const Setup& setup, Table table, Value values, const Vocabulary& names, bool in_place);

/// The input `index`, which counts new rows from 0, and its cells for `count` rows.
inline tumult_input index_input() { return row_input<std::uint32_t>("index"); }
const std::uint32_t* indexes(std::vector<std::uint32_t>& cells, std::uint32_t count);

}  // namespace tumult::tables

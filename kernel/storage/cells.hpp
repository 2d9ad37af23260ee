// Converts between a column's cells and the values of commands.
#pragma once

#include <optional>
#include <tumult/json.hpp>

#include "storage/store.hpp"

namespace tumult::kernel {

/// Stores a number as one lane of a numeric type, if it fits.
bool store_number(std::uint32_t type, double number, char* lane);
/// One lane of a numeric type.
double load_number(std::uint32_t type, const char* lane);

/// The row that an id, or a text in the table's column `name`, stands for. Throws if there is none.
Row row_given(TableStore& table, Value given, const Symbols& symbols);

/// The texts that a column of single symbols holds; none if it is null.
std::vector<std::string_view> texts_in(const ColumnStore* column, const Symbols& symbols);

/// Appends to `bytes` the row that `value` stands for. Throws an Error that names the column.
void parse_cell(const ColumnStore& column, Value value, Store& store, std::string& bytes);
void print_cell(const ColumnStore& column, Row row, const Symbols& symbols, Json& out);

/// The index of the first lane of `bytes` that a type does not allow (NaN, or a bool other than 0 and 1), if any.
std::optional<std::size_t> first_bad_lane(std::uint32_t type, std::string_view bytes);
/// The same for a column, which also does not allow a name outside its choices.
std::optional<std::size_t> first_bad_lane(const ColumnStore& column, std::string_view bytes);

/// Notes that a host has written a row, if its table wants to know.
void note_host_wrote(const TableStore& table, Row first, Row count);

/// Throw unless someone other than a plugin may write the column, or spawn and remove the table's rows.
void require_open(const ColumnStore& column);
void require_open(const TableStore& table);

}  // namespace tumult::kernel

// Reading a spreadsheet from C++. List `sheets` among the plugin's needs, and declare the setting as a "path".
#pragma once

#include <tumult/unstable/sheets.h>

#include <tumult/setup.hpp>

namespace tumult {

/// See tumult_sheets. With no path it gives null.
inline Value read_sheet(const Setup& setup, Value path, const std::vector<Field>& fields, const char* key = nullptr) {
  if (!path) return {};
  const auto sheets = setup.service<tumult_sheets>(TUMULT_SHEETS);
  if (!sheets) throw Error("this plugin must list `sheets` among its needs");
  const RawFields raw(fields);
  return Value(sheets.functions->read(sheets.self, setup.scope(), path.raw(), raw.data(), raw.size(), key));
}

/// A sheet with a row for each named thing, checked as a setting of the type "map of object" with these fields is.
inline Value read_named_rows(const Setup& setup, Value path, const std::vector<Field>& fields) {
  return setup.check(read_sheet(setup, path, fields, "name"), {"", "map of object", "", required, fields});
}

}  // namespace tumult

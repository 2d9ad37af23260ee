// What older saves call things, from the scenario's `renamed`.
#pragma once

#include <map>
#include <tumult/value.hpp>

namespace tumult::kernel {

struct Renames {
  Renames() = default;
  explicit Renames(Value renamed) {
    for (const Value entry : renamed["names"]) names.emplace(symbol(entry.key()), entry.text());
    for (const Value entry : renamed["tables"]) tables.emplace(entry.key(), entry.text());
    for (const Value entry : renamed["columns"]) columns.emplace(entry.key(), entry.text());
  }

  std::map<Symbol, std::string> names;
  std::map<std::string, std::string> tables;
  std::map<std::string, std::string> columns;  ///< By "table.old".
};

}  // namespace tumult::kernel

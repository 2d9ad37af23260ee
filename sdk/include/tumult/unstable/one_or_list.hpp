// For settings that take one value or a list of them.
#pragma once

#include <tumult/value.hpp>
#include <vector>

namespace tumult {

/// The items of a list, or else the value alone. An absent value has none.
inline std::vector<Value> one_or_list(Value value) {
  if (value && !value.is_list()) return {value};
  std::vector<Value> items;
  for (const Value item : value) items.push_back(item);
  return items;
}

}  // namespace tumult

// What a scope has declared, from C++.
#pragma once

#include <tumult/services/access.h>

#include <tumult/setup.hpp>

namespace tumult {

/// The columns that `setup` so far uses or inherits: with TUMULT_WRITE, only those that it writes.
inline std::vector<const tumult_column*> columns_used(const Setup& setup, std::uint32_t access = TUMULT_READ) {
  using Columns = std::vector<const tumult_column*>;
  Columns columns;
  const auto add = [](void* self, const tumult_column* column) { static_cast<Columns*>(self)->push_back(column); };
  setup.providers<tumult_access>(TUMULT_ACCESS).front().functions->each_column(setup.scope(), access, add, &columns);
  return columns;
}

}  // namespace tumult

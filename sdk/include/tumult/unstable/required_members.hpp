// Refuses, by name, a struct from C that lacks a member which may not be null.
#pragma once

#include <tumult/basics.hpp>

namespace tumult {

/// `kind` is what the error calls the struct, such as "metric".
inline void require_member(bool present, std::string_view kind, std::string_view name, std::string_view member) {
  if (!present) throw Error(join("the ", kind, " ", backquoted(name), " has no ", backquoted(member)));
}

/// A list may be null only if its count is 0.
inline void require_list(const void* items, std::uint64_t count, std::string_view kind, std::string_view name,
                         std::string_view member) {
  require_member(items != nullptr || count == 0, kind, name, member);
}

}  // namespace tumult

// Refuses, by name, a struct of functions that another plugin has not filled in.
#pragma once

#include <tumult/setup.hpp>
#include <tumult/unstable/required_members.hpp>

namespace tumult {

/// As `Setup::providers`, but it throws for one that has no struct, or whose `size` leaves no room for a member.
/// `kind` is what the error calls it, such as "metric".
template <class Functions>
std::vector<Provider<Functions>> sized_providers(const Setup& setup, const char* id, std::string_view kind) {
  for (const Provider<void>& each : setup.providers<void>(id)) {
    const auto* functions = static_cast<const Functions*>(each.functions);
    if (functions == nullptr)
      throw Error(join("the ", kind, " ", backquoted(each.name), " has no struct of functions"));
    if (functions->size <= sizeof(void*))
      throw Error(join("the ", kind, " ", backquoted(each.name), " has no `size`: set it to the size of its struct"));
  }
  return setup.providers<Functions>(id);
}

}  // namespace tumult

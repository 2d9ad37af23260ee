// Says whose code failed, when one plugin runs another's inside its own system.
#pragma once

#include <tumult/call.hpp>

namespace tumult {

/// As `require`, but the reason that was given goes on to name the `kind` of thing that failed, such as "metric".
inline void require_of(tumult_status status, std::string_view kind, std::string_view name) {
  if (status != TUMULT_OK) [[unlikely]]
    throw Error(join(", in the ", kind, " ", backquoted(name)));
}

}  // namespace tumult

// JSON-RPC 2.0 around commands.
#pragma once

#include "world.hpp"

namespace tumult::kernel {

/// Gives a command's result as JSON, or throws as `run_command` does.
using Serve = std::function<std::string(std::string_view method, Value params, Value id)>;

/// The reply to a request or a batch of them, whatever its bytes; empty for a notification.
std::string answer(std::string_view request, const Serve& serve);

}  // namespace tumult::kernel

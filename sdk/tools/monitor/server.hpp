// Serves the page on loopback, and passes its requests on to a game.
#pragma once

#include <memory>
#include <string>

#include "common/arguments.hpp"

namespace tumult::tools {

/// Where a game is, and the keys for it, which are empty if it needs none.
struct GameAddress {
  std::string endpoint;
  std::string secret_key{};
  std::string server_key{};
  bool recording = false;  ///< Whether the game is only a recording that has been run again.
};

/// A local endpoint for a world that only its own page will reach.
std::string unused_endpoint();

/// --port.
CommandOption port_option();

/// Prints the address to open, and serves on threads of its own for as long as the result lives.
[[nodiscard]] std::shared_ptr<void> serve_page(const GameAddress& game, const Arguments& arguments);

}  // namespace tumult::tools

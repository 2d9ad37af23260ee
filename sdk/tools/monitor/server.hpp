// Serves the page on loopback, and passes its requests on to a game.
#pragma once

#include <memory>
#include <string>

namespace tumult::tools {

/// Where a game is, and the keys for it, which are empty if it needs none.
struct GameAddress {
  std::string endpoint;
  std::string secret_key{};
  std::string server_key{};
};

/// Prints the address to open, and serves on threads of its own for as long as the result lives. Port 0 is any free
/// one.
[[nodiscard]] std::shared_ptr<void> serve_page(const GameAddress& game, int port);

}  // namespace tumult::tools

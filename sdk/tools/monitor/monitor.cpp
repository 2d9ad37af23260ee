// `tumult monitor`
#include <thread>

#include "common/keys.hpp"
#include "common/system.hpp"
#include "monitor/server.hpp"
#include "monitor/subcommands.hpp"

namespace tumult::tools {
namespace {

ExitStatus monitor_game(const Arguments& arguments) {
  if (arguments.has("key") != arguments.has("server-key")) throw Error("--key and --server-key go together");
  GameAddress address{arguments.text("ENDPOINT")};
  if (arguments.has("key")) {
    address.secret_key = secret_key_in(arguments.text("key"));
    address.server_key = public_keys_in(arguments.text("server-key")).front();
  }
  catch_interrupts();
  const auto server = serve_page(address, static_cast<int>(arguments.whole("port", 0, 1, UINT16_MAX)));
  while (!interrupted()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  return done;
}

}  // namespace

Subcommand monitor_subcommand() {
  return {"monitor",
          {"ENDPOINT"},
          "Serve a live page of the game that is listening there",
          {{"port", "N", "The page's port on 127.0.0.1 (default: any free one)"},
           {"key", "FILE", "This side's secret key, if the game asks for keys"},
           {"server-key", "FILE", "The game's public key"}},
          monitor_game};
}

}  // namespace tumult::tools

// `tumult monitor`
#include <tumult/recording.h>

#include <thread>
#include <tumult/paths.hpp>

#include "common/keys.hpp"
#include "common/opening.hpp"
#include "common/system.hpp"
#include "monitor/server.hpp"
#include "monitor/subcommands.hpp"

namespace tumult::tools {
namespace {

ExitStatus monitor_recording(const Arguments& arguments) {
  constexpr std::uint64_t history_bytes = 1U << 30U;
  const std::string recording = arguments.text("SOURCE");
  if (!std::filesystem::exists(to_path(recording))) {
    throw Error(join("there is no recording ", recording, "; for a game, write local://NAME or tcp://HOST:PORT"));
  }
  const GameAddress address{.endpoint = unused_endpoint(), .recording = true};
  const tumult_link_options link{
      .size = sizeof(link), .endpoint = address.endpoint.c_str(), .history_bytes = history_bytes};
  Options options = options_of(arguments.with("SCENARIO", arguments.text("scenario")));
  options.flags &= ~TUMULT_STOP_ON_FAULT;  // A game does not stop for one, and its recording goes on.
  tumult_world* opened = nullptr;
  const char* json = nullptr;
  options.pass_to(
      [&](const tumult_options* raw) { return tumult_open_recording(recording.c_str(), raw, &link, &opened, &json); });
  const World world(opened);
  const Document verdict(json);
  if (verdict["difference"]) {
    throw Error(
        join(recording, " does not repeat from tick ", verdict["difference"]["tick"].text(),
             verdict["same_content"].flag() ? "" : ", as the content has changed",
             ". Give the content that it was made with by --scenario, or see what it holds with `tumult report`."));
  }
  succeed(tumult_announce_end(world.raw(),
                              verdict["finished"].flag() ? "The recording ends here" : "The recording was cut short"));
  catch_interrupts();
  const auto server = serve_page(address, arguments);
  while (!interrupted()) succeed(tumult_serve(world.raw(), 0.05));
  return done;
}

ExitStatus monitor_game(const Arguments& arguments) {
  if (arguments.text("SOURCE").find("://") == std::string::npos) return monitor_recording(arguments);
  if (arguments.has("key") != arguments.has("server-key")) throw Error("--key and --server-key go together");
  GameAddress address{arguments.text("SOURCE")};
  if (arguments.has("key")) {
    address.secret_key = secret_key_in(arguments.text("key"));
    address.server_key = public_keys_in(arguments.text("server-key")).front();
  }
  catch_interrupts();
  const auto server = serve_page(address, arguments);
  while (!interrupted()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  return done;
}

}  // namespace

Subcommand monitor_subcommand() {
  return {"monitor",
          {"SOURCE"},
          "Serve a page of the game that listens at an endpoint, or of a recording",
          {port_option(),
           {"key", "FILE", "This side's secret key, if the game asks for keys"},
           {"server-key", "FILE", "The game's public key"},
           {"scenario", "SCENARIO", "For a recording: use this in place of the recorded path"},
           content_options().back()},
          monitor_game};
}

}  // namespace tumult::tools

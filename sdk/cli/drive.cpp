// `tumult drive`
#include <fmt/core.h>

#include "opening.hpp"
#include "subcommands.hpp"
#include "system.hpp"

namespace tumult::cli {
namespace {

void answer_line(const World& world, const std::string& line) {
  if (line.find_first_not_of(" \t\r") == std::string::npos) return;
  const std::string_view reply = tumult_request(world.raw(), line.data(), line.size());
  if (reply.empty()) return;
  fmt::print("{}\n", reply);
  std::fflush(stdout);
}

ExitStatus drive_world(const Arguments& arguments) {
  const World world = open_world(arguments, options_of(arguments));
  // So that what commands publish before the first step is in its answer.
  world.call("step", R"({"ticks": 0})");
  catch_interrupts();
  constexpr int patience_milliseconds = 200;
  InputLines input;
  for (std::string line; !interrupted() && !input.closed();) {
    if (input.next(line, patience_milliseconds)) answer_line(world, line);
  }
  close_world(world);
  world.step(0);  // Throws if a tick has failed.
  return done;
}

}  // namespace

Subcommand drive_subcommand() {
  return {"drive",
          {"SCENARIO"},
          "Answer JSON-RPC commands on standard input; time moves only on `step`",
          world_options(),
          drive_world};
}

}  // namespace tumult::cli

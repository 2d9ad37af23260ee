// `tumult drive`
#include <fmt/core.h>
#include <tumult/recording.h>

#include <chrono>

#include "cli/input_lines.hpp"
#include "cli/listening.hpp"
#include "cli/subcommands.hpp"
#include "common/opening.hpp"
#include "common/system.hpp"
#include "common/terminal.hpp"

namespace tumult::tools {
namespace {

constexpr int timeout_milliseconds = 200;

void answer_line(const World& world, const std::string& line) {
  if (line.find_first_not_of(" \t\r") == std::string::npos) return;
  const std::string_view reply = tumult_request(world.raw(), line.data(), line.size());
  if (reply.empty()) return;
  fmt::print("{}\n", reply);
  flush_output();
}

void answer_input(const World& world) {
  InputLines input;
  for (std::string line; !interrupted() && !input.closed();) {
    if (input.next(line, timeout_milliseconds)) answer_line(world, line);
  }
}

/// There is no waiting on both at once, so it waits briefly on standard input while that is in use, else on the link.
void answer_input_and_link(const World& world) {
  using std::chrono::steady_clock;
  InputLines input;
  steady_clock::time_point in_use_until;
  for (std::string line; !interrupted();) {
    const bool in_use = steady_clock::now() < in_use_until;
    const int link_milliseconds = input.closed() ? timeout_milliseconds : 4;
    succeed(tumult_serve(world.raw(), in_use ? 0 : link_milliseconds / 1e3));
    if (!input.next(line, in_use ? 1 : 0)) continue;
    answer_line(world, line);
    in_use_until = steady_clock::now() + std::chrono::milliseconds(5);
  }
}

ExitStatus drive_world(const Arguments& arguments) {
  Options options = options_of(arguments);
  options.flags &= ~TUMULT_STOP_ON_FAULT;  // A game is at the other end, and does not stop for one.
  const World world = open_world(arguments, options, true);
  // So that what commands publish before the first step is in its answer.
  world.call("step", R"({"ticks": 0})");
  catch_interrupts();
  start_listening(arguments, world, nullptr);
  start_recording(arguments, world);
  arguments.has("listen") ? answer_input_and_link(world) : answer_input(world);
  succeed(tumult_stop_recording(world.raw()));
  world.step(0);  // Throws if a tick has failed.
  return done;
}

}  // namespace

Subcommand drive_subcommand() {
  return {"drive",
          {"SCENARIO"},
          "Answer JSON-RPC commands on standard input; time moves only on `step`",
          world_options() + link_options(),
          drive_world};
}

}  // namespace tumult::tools

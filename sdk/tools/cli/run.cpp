// `tumult run`
#include <fmt/core.h>
#include <tumult/recording.h>

#include <chrono>
#include <cmath>
#include <optional>
#include <system_error>
#include <utility>

#include "cli/listening.hpp"
#include "cli/narrator.hpp"
#include "cli/pacer.hpp"
#include "cli/subcommands.hpp"
#include "cli/watcher.hpp"
#include "common/files.hpp"
#include "common/opening.hpp"
#include "common/system.hpp"
#include "common/terminal.hpp"
#include "monitor/report.hpp"
#include "monitor/server.hpp"

namespace tumult::tools {
namespace {

using Clock = std::chrono::steady_clock;

/// Writes what the run leaves behind. Its paths were checked at the start, so a failure now is the run's.
void finish_files(const Arguments& arguments, const World& world, const std::optional<RunReport>& report) {
  if (arguments.has("save") && tumult_save_file(world.raw(), arguments.text("save").c_str()) != TUMULT_OK) {
    throw std::runtime_error(tumult_error());
  }
  succeed(tumult_stop_recording(world.raw()));
  if (report) report->write();
}

void print_json(const World& world, bool profiled) {
  Json out;
  out.object([&] {
    out.field("time", world.time()).field("ticks", world.tick()).field("hash", world.hash());
    out.field("outcomes", static_cast<const Value&>(world.outcomes()));
    if (profiled) out.field("profile", static_cast<const Value&>(world.call("profile")));
  });
  fmt::print("{}\n", out.text());
}

/// A world on its way to the end, with all that follows it. Under --watch the world is replaced on the way.
class RunLoop {
 public:
  RunLoop(const Arguments& arguments, World& world)
      : arguments_(arguments), world_(world), until_(last_tick(arguments, world)) {
    if (arguments.has("watch")) watcher_.emplace(arguments, world);
  }

  bool has_last_tick() const { return until_ != INT64_MAX; }

  void run(double speed, std::optional<Narrator>& narrator) {
    Pacer pacer(speed);
    while (world_.tick() < until_ && !world_.ended() && !interrupted()) {
      std::optional<World> earlier = advance(pacer);
      if (narrator) narrator->follow(world_);
      if (earlier) {
        move_listening(arguments_, world_, *earlier);
        world_ = std::move(*earlier);
      } else if (!watcher_ || !watcher_->reload(world_)) {
        continue;
      }
      until_ = last_tick(arguments_, world_);
      if (narrator) narrator->attend(world_);
    }
  }

 private:
  /// Runs a tick if one is due. If that fails after a reload, it gives the world from before.
  std::optional<World> advance(Pacer& pacer) {
    try {
      // A client may have stepped meanwhile.
      if (pacer.due(world_) && world_.tick() < until_) world_.step();
      return {};
    } catch (const HostError& error) {
      std::optional<World> earlier = watcher_ ? watcher_->predecessor(error.what()) : std::nullopt;
      if (!earlier) throw;
      return earlier;
    }
  }

  const Arguments& arguments_;
  World& world_;
  Tick until_;
  std::optional<ContentWatcher> watcher_;
};

ExitStatus run_scenario(const Arguments& arguments) {
  if (arguments.has("save")) {
    require_room_for(arguments.text("save"), "a Tumult save",
                     [](std::string_view start) { return start.starts_with("TUMULT\r\n"); });
    ignore_broken_pipes();
  }
  const bool watching = arguments.has("watch");
  if (watching && (arguments.has("record") || arguments.has("report"))) {
    throw Error("a recording or a report is of one content, so --watch cannot make one");
  }
  World world = open_world(arguments, watching ? watched_options(arguments) : options_of(arguments));
  RunLoop loop(arguments, world);
  std::optional<RunReport> report;
  if (arguments.has("report")) report.emplace(arguments, world);

  catch_interrupts();
  const tumult_pace first_pace{sizeof(first_pace), arguments.has("paused") ? 1U : 0U,
                               arguments.positive("speed", watching ? 1 : 0)};
  start_listening(arguments, world, &first_pace);
  start_recording(arguments, world);
  const auto page = arguments.has("page") ? serve_page({arguments.text("listen")}, arguments) : nullptr;
  if (!loop.has_last_tick() && !arguments.has("listen") && !watching)
    print_error("there is no `duration` or --until, so this runs until the scenario ends itself or you press Ctrl-C");
  std::optional<Narrator> narrator;
  if (!arguments.has("json")) narrator.emplace(world, !arguments.has("quiet"));
  const Clock::time_point started = Clock::now();
  try {
    loop.run(first_pace.speed, narrator);
  } catch (const std::system_error&) {
    // The terminal has gone, and the world is none the worse.
    finish_files(arguments, world, report);
    throw;
  }
  const std::chrono::duration<double> taken = Clock::now() - started;

  finish_files(arguments, world, report);
  interrupted() ? print_error("interrupted at " + clock_text(world.time()))
                : succeed(tumult_announce_end(world.raw(), "The run has reached its end"));
  if (narrator) {
    narrator->conclude(world, taken.count());
    if (arguments.has("profile")) print_profile(world);
  } else {
    print_json(world, arguments.has("profile"));
  }
  flush_output();
  while (arguments.has("stay") && !interrupted()) succeed(tumult_serve(world.raw(), 0.2));
  return done;
}

/// A run that waits for its own page, and stays open after its end.
ExitStatus play_scenario(const Arguments& arguments) {
  Arguments played = arguments.with("listen", unused_endpoint()).with("speed", arguments.text("speed", "1"));
  for (const char* option : {"page", "control", "paused", "stay", "quiet"}) played = played.with(option);
  return run_scenario(played);
}

std::vector<CommandOption> ending_options() {
  return {{"until", "TIME", "Stop at this time from the world's start, such as 30min or '3 game days'"},
          {"save", "FILE", "Save when the run stops, also after Ctrl-C"},
          {"report", "FILE.html", "Write the run as one web page"}};
}

}  // namespace

Subcommand run_subcommand() {
  return {
      "run",
      {"SCENARIO"},
      "Run a scenario to its end, and tell its story",
      world_options() + link_options() + ending_options() +
          std::vector<CommandOption>{
              {"speed", "X", "Run at X times real time (default: unlimited)"},
              {"paused", nullptr, "Wait for a client with control to resume or step"},
              {"stay", nullptr, "Go on listening once the run is over, until Ctrl-C"},
              {"watch", nullptr, "Reload changed content and plugins, keeping the state; --speed is 1 unless given"},
              {"quiet", nullptr, "Print only the closing summary"},
              {"json", nullptr, "Print only the time, hash and outcomes, as JSON"}},
      run_scenario,
      reload_trial};
}

Subcommand play_subcommand() {
  return {"play",
          {"SCENARIO"},
          "Start a scenario, paused, and a page from which to play it",
          std::vector<CommandOption>{{"speed", "X", "Start at X times real time (default: 1)"}, port_option()} +
              ending_options() + world_options(),
          play_scenario};
}

}  // namespace tumult::tools

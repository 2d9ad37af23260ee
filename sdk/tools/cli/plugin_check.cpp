// `tumult plugin check`. Each trial runs in a process of its own, so that a crash or a hang is one more finding.
#include <fmt/core.h>

#include <array>
#include <tumult/checks.hpp>
#include <tumult/paths.hpp>

#include "cli/declarations.hpp"
#include "cli/reference.hpp"
#include "cli/subcommands.hpp"
#include "common/opening.hpp"
#include "common/terminal.hpp"
#include "common/workers.hpp"

namespace tumult::tools {
namespace {

/// What each trial shows, by its job's number. The first two must pass for the rest to mean anything.
constexpr std::array trial_names{"exports an entry point for this ABI version",
                                 "loads in the scenario",
                                 "touches only what it declares",
                                 "runs in two worlds at once",
                                 "gives the same run on 1, 2 and 8 threads",
                                 "goes on the same after a save and a load",
                                 "has queries that change nothing",
                                 "publishes the records that it declares"};

std::filesystem::path library_of(const Arguments& arguments) {
  return std::filesystem::absolute(to_path(arguments.text("LIBRARY"))).lexically_normal();
}

Options options_for(const Arguments& arguments, const std::filesystem::path& library) {
  Options options = options_of(arguments);
  options.threads = 1;
  options.plugin_folders.insert(options.plugin_folders.begin(), to_text(library.parent_path()));
  const std::filesystem::path beside_sources = library.parent_path().parent_path() / "scenario.yaml";
  options.scenario = arguments.text("scenario", std::filesystem::exists(beside_sources) ? to_text(beside_sources) : "");
  if (options.scenario.empty())
    options.text = join("plugins: {", Json().value(to_text(library.stem())).text(), ": {}}");
  return options;
}

void require_loadable(const Options& options, const std::filesystem::path& library) {
  const Document listing = plugin_listing(options);
  for (const Value plugin : listing) {
    if (plugin["file"].text() != to_text(library)) continue;
    if (plugin["error"]) throw Error(std::string(plugin["error"].text()));
    return;
  }
  throw Error(to_text(library) + " is not named as a shared library is");
}

void require_used(const Options& options, const std::string& id) {
  const Document description = World(options).call("describe");
  for (const Value plugin : description["plugins"]) {
    if (plugin["name"].text() == id) return;
  }
  throw Error(join("the scenario does not load ", backquoted(id), "; give another with --scenario"));
}

Job plugin_trials(const Arguments& arguments, const WorkerInput& /*input*/) {
  return [&arguments](std::size_t trial) {
    constexpr std::uint64_t stops = 20;
    const std::filesystem::path library = library_of(arguments);
    const Options options = options_for(arguments, library);
    const std::uint64_t ticks = arguments.whole("ticks", 2000, 1);
    if (trial == 0) require_loadable(options, library);
    if (trial == 1) require_used(options, to_text(library.stem()));
    if (trial == 2) checks::declared_access(options, ticks);
    if (trial == 3) checks::two_worlds(options, ticks);
    if (trial == 4) checks::thread_counts(options, ticks);
    if (trial == 5) checks::saves(options, ticks, stops);
    if (trial == 6) check_queries(options, to_text(library.stem()), ticks);
    if (trial == 7) check_records(options, to_text(library.stem()), ticks);
    return std::string();
  };
}

ExitStatus check_plugin(const Arguments& arguments) {
  const std::filesystem::path library = library_of(arguments);
  if (!std::filesystem::is_regular_file(library)) throw Error("there is no file " + arguments.text("LIBRARY"));
  arguments.whole("ticks", 1, 1);  // Bad usage is refused here, and is no failed trial.
  const std::string scenario = options_for(arguments, library).scenario;
  fmt::print("Trying {} in {}\n", printable(to_text(library.filename())),
             scenario.empty() ? "an empty scenario (--scenario gives it work)" : printable(scenario));
  bool sound = true;
  for (std::size_t trial = 0; trial < trial_names.size(); ++trial) {
    run_jobs(arguments, {}, {.timeout = 120}, {trial}, [&](std::size_t, const JobAnswer& answer) {
      fmt::print("{} {}\n", answer.failed ? styled(TextStyle::red, "FAIL") : styled(TextStyle::green, "ok  "),
                 trial_names[trial]);
      if (answer.failed) fmt::print("     {}\n", printable(answer.text));
      sound = sound && !answer.failed;
    });
    if (!sound && trial < 2) break;
  }
  return sound ? done : run_failed;
}

}  // namespace

Subcommand plugin_check_subcommand() {
  return {"plugin check",
          {"LIBRARY"},
          "Try a plugin against the rules that make runs repeat",
          content_options() +
              std::vector<CommandOption>{
                  {"scenario", "SCENARIO", "What to run it in (default: scenario.yaml above its folder)"},
                  {"ticks", "N", "How long to run each trial (default: 2000)"}},
          check_plugin,
          plugin_trials};
}

}  // namespace tumult::tools

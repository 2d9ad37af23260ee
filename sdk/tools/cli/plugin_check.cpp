// `tumult plugin check`. Each trial runs in a process of its own, so that a crash or a hang is one more finding.
#include <fmt/core.h>

#include <filesystem>
#include <tumult/checks.hpp>

#include "cli/opening.hpp"
#include "cli/reference.hpp"
#include "cli/subcommands.hpp"
#include "cli/system.hpp"
#include "cli/terminal.hpp"
#include "cli/workers.hpp"

namespace tumult::cli {
namespace {

bool passes(const char* name, const std::function<void()>& trial) {
  constexpr double patience_seconds = 120;
  std::string fault;
  const auto job = [&](std::size_t) {
    trial();
    return std::string();
  };
  share_out({1, patience_seconds}, 1, job, [&](std::size_t, const Answer& answer) { fault = answer.text; });
  fmt::print("{} {}\n", fault.empty() ? inked(Ink::green, "ok  ") : inked(Ink::red, "FAIL"), name);
  if (!fault.empty()) fmt::print("     {}\n", printable(fault));
  return fault.empty();
}

Options options_for(const Arguments& arguments, const std::filesystem::path& library) {
  Options options = options_of(arguments);
  options.threads = 1;
  options.plugin_folders.insert(options.plugin_folders.begin(), library.parent_path().string());
  const std::filesystem::path beside_sources = library.parent_path().parent_path() / "scenario.yaml";
  options.scenario = arguments.text("scenario", std::filesystem::exists(beside_sources) ? beside_sources.string() : "");
  if (options.scenario.empty())
    options.text = join("plugins: {", Json().value(library.stem().string()).text(), ": {}}");
  return options;
}

void require_loadable(const Options& options, const std::filesystem::path& library) {
  const Document listing = plugin_listing(options);
  for (const Value plugin : listing) {
    if (plugin["file"].text() != library.string()) continue;
    if (plugin["error"]) throw Error(std::string(plugin["error"].text()));
    return;
  }
  throw Error(library.string() + " is not named as a shared library is");
}

void require_used(const Options& options, const std::string& id) {
  const Document description = World(options).call("describe");
  for (const Value plugin : description["plugins"]) {
    if (plugin["name"].text() == id) return;
  }
  throw Error(join("the scenario does not load `", id, "`; give another with --scenario"));
}

ExitStatus check_plugin(const Arguments& arguments) {
  const auto library = std::filesystem::absolute(arguments.text("LIBRARY")).lexically_normal();
  if (!std::filesystem::is_regular_file(library)) throw Error("there is no file " + arguments.text("LIBRARY"));
  const Options options = options_for(arguments, library);
  const std::uint64_t ticks = arguments.whole("ticks", 2000, 1);
  constexpr std::uint64_t stops = 20;
  fmt::print("Trying {} in {}\n", printable(library.filename().string()),
             options.scenario.empty() ? "an empty scenario (--scenario gives it work)" : printable(options.scenario));

  if (!passes("exports an entry point for this ABI version", [&] { require_loadable(options, library); }) ||
      !passes("loads in the scenario", [&] { require_used(options, library.stem().string()); })) {
    return run_failed;
  }
  bool sound = passes("touches only what it declares", [&] { checks::declared_access(options, ticks); });
  sound &= passes("runs in two worlds at once", [&] { checks::two_worlds(options, ticks); });
  sound &= passes("gives the same run on 1, 2 and 8 threads", [&] { checks::thread_counts(options, ticks); });
  sound &= passes("goes on the same after a save and a load", [&] { checks::saves(options, ticks, stops); });
  return sound ? done : run_failed;
}

}  // namespace

Subcommand plugin_check_subcommand() {
  return {"plugin check",
          {"LIBRARY"},
          "Try a plugin against the rules that make runs repeat",
          content_options() + std::vector<Option>{{"scenario", "SCENARIO",
                                                   "What to run it in (default: scenario.yaml above its folder)"},
                                                  {"ticks", "N", "How long to run each trial (default: 2000)"}},
          check_plugin};
}

}  // namespace tumult::cli

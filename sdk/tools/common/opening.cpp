#include "common/opening.hpp"

#include <tumult/recording.h>

#include <cmath>
#include <thread>
#include <tumult/duration.hpp>
#include <tumult/paths.hpp>

#include "common/settings.hpp"
#include "common/terminal.hpp"

namespace tumult::tools {
namespace {

void require_separate_files(const Arguments& arguments) {
  const auto file = [&arguments](const char* option) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(to_path(arguments.text(option))));
  };
  for (const auto& [one, other] : {std::pair("record", "load"), std::pair("record", "save"),
                                   std::pair("report", "record"), std::pair("report", "save")}) {
    if (arguments.text(one).empty() || arguments.text(other).empty()) continue;
    std::error_code absent;
    if (file(one) == file(other) || std::filesystem::equivalent(file(one), file(other), absent)) {
      throw Error(join("--", one, " and --", other, " name the same file"));
    }
  }
}

}  // namespace

std::vector<CommandOption> content_options() {
  return {{"set", "KEY=VALUE", "Change the scenario at a dotted path, such as plugins.director.policy=greedy", true},
          {"plugin-path", "DIR", "Also look for plugins in this folder", true}};
}

std::vector<CommandOption> world_options() {
  return content_options() +
         std::vector<CommandOption>{
             {"seed", "N", "Use this seed in place of the scenario's"},
             {"threads", "N", "Run on this many threads (default: one for each core)"},
             {"load", "FILE", "Go on from a save, with the seed that it holds unless --seed is given"},
             {"record", "FILE", "Write a recording, for `replay` and `report`"},
             {"hash-every", "TICKS", "How often the recording checks the state (default: by its size)"},
             {"check-access", nullptr, "Stop at a system that touches what it did not declare"},
             {"profile", nullptr, "Time each system"}};
}

Options options_of(const Arguments& arguments) {
  constexpr std::uint64_t most_threads = 256;
  Options options{.scenario = arguments.text("SCENARIO"),
                  .settings = arguments.all("set"),
                  .plugin_folders = arguments.all("plugin-path")};
  if (arguments.has("seed")) options.settings.push_back("seed=" + arguments.text("seed"));
  options.threads = arguments.whole("threads", std::thread::hardware_concurrency(), 1, most_threads);
  options.flags = TUMULT_STOP_ON_FAULT;
  if (arguments.has("check-access")) options.flags |= TUMULT_CHECK_ACCESS;
  if (arguments.has("profile")) options.flags |= TUMULT_PROFILE;
  return options;
}

std::string describe_load(const World& world, const std::function<void()>& load, std::int64_t* warnings) {
  world.subscribe("state.load");
  load();
  std::string account;
  for (const Document& record : world.poll()) {
    account = record["text"].text();
    for (const Value change : record["changes"]) account += join("\n  ", change.text());
    if (warnings != nullptr) *warnings += record["warnings"].integer();
  }
  return account;
}

void reseed(const World& world, std::uint64_t seed) {
  world.call("state.reseed", join(R"({"seed":)", std::to_string(seed), "}"));
}

World open_world(const Arguments& arguments, const Options& options, bool driven) {
  require_separate_files(arguments);
  World world(options);
  if (!options.settings.empty())
    require_settings_to_matter(options, world.call("describe"), driven || arguments.has("listen"));
  if (const std::string warnings = world.warnings(); !warnings.empty()) print_error(warnings);
  const std::string save = arguments.text("load");
  if (arguments.has("load")) print_error(join(save, ": ", describe_load(world, [&] { world.load_file(save); })));
  if (arguments.has("load") && arguments.has("seed")) reseed(world, arguments.whole("seed", 0, 0, largest_seed));
  return world;
}

void start_recording(const Arguments& arguments, const World& world) {
  if (!arguments.has("record")) return;
  succeed(tumult_record(world.raw(), arguments.text("record").c_str(), arguments.whole("hash-every", 0, 1)));
}

Tick last_tick(const Arguments& arguments, const World& world) {
  const Document description = world.call("describe");
  double seconds = description["duration"] ? description["duration"].number() : -1;
  if (const auto until = read_duration(arguments.text("until")); until && until->clock == StatedClock::game) {
    // Only the world knows how fast its calendar runs.
    Json params;
    seconds = world
                  .call("expressions.evaluate",
                        params.object([&] { params.field("expression", arguments.text("until")); }).text())
                  .number();
  } else {
    seconds = arguments.seconds("until", seconds);
  }
  return seconds < 0 ? INT64_MAX : std::llround(seconds * 1e6) / tumult_get_clock(world.raw())->tick_microseconds;
}

}  // namespace tumult::tools

// `tumult check`
#include <fmt/core.h>

#include <algorithm>

#include "cli/subcommands.hpp"
#include "common/opening.hpp"
#include "common/settings.hpp"
#include "common/terminal.hpp"
#include "tuning/plan.hpp"

namespace tumult::tools {
namespace {

bool try_save(const World& world, const std::string& save, std::int64_t& warnings) {
  try {
    fmt::print("{}\n", printable(join(save, ": ",
                                      describe_load(
                                          world, [&] { world.load_file(save); }, &warnings))));
    return true;
  } catch (const HostError& error) {
    print_error(error.what());
    return false;
  }
}

ExitStatus check_scenario(const Arguments& arguments) {
  const World world(options_of(arguments));
  require_settings_to_matter(options_of(arguments), world.call("describe"));
  std::string warnings = world.warnings();
  for (const std::string& each : check_tests(options_of(arguments), world))
    warnings += join(warnings.empty() ? "" : "\n", each);
  if (!warnings.empty()) print_error(warnings);
  std::int64_t count = warnings.empty() ? 0 : std::count(warnings.begin(), warnings.end(), '\n') + 1;
  fmt::print("{}: no errors{}\n", printable(arguments.text("SCENARIO")),
             count == 0 ? "" : fmt::format(", {} warning{}", count, count == 1 ? "" : "s"));
  bool refused = false;
  for (const std::string& save : arguments.all("load")) refused |= !try_save(world, save, count);
  return refused || (count != 0 && arguments.has("strict")) ? bad_usage : done;
}

}  // namespace

Subcommand check_subcommand() {
  return {"check",
          {"SCENARIO"},
          "Load a scenario and report what is wrong or doubtful in it",
          content_options() +
              std::vector<CommandOption>{
                  {"strict", nullptr, "Exit with status 2 on a warning too"},
                  {"load", "SAVE", "Say what loading this save would do; status 2 if it would be refused", true}},
          check_scenario};
}

}  // namespace tumult::tools

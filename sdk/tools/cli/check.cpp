// `tumult check`
#include <fmt/core.h>

#include <algorithm>

#include "cli/subcommands.hpp"
#include "common/opening.hpp"
#include "common/terminal.hpp"

namespace tumult::tools {
namespace {

ExitStatus check_scenario(const Arguments& arguments) {
  const World world = open_world(arguments, options_of(arguments));
  const std::string warnings = world.warnings();
  const auto count = warnings.empty() ? 0 : std::count(warnings.begin(), warnings.end(), '\n') + 1;
  fmt::print("{}: no errors{}\n", printable(arguments.text("SCENARIO")),
             count == 0 ? "" : fmt::format(", {} warning{}", count, count == 1 ? "" : "s"));
  return count != 0 && arguments.has("strict") ? bad_usage : done;
}

}  // namespace

Subcommand check_subcommand() {
  return {"check",
          {"SCENARIO"},
          "Load a scenario and report what is wrong or doubtful in it",
          content_options() + std::vector<CommandOption>{{"strict", nullptr, "Exit with status 2 on a warning too"}},
          check_scenario};
}

}  // namespace tumult::tools

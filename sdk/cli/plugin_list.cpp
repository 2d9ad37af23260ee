// `tumult plugin list`
#include <fmt/core.h>

#include "opening.hpp"
#include "subcommands.hpp"
#include "terminal.hpp"

namespace tumult::cli {
namespace {

ExitStatus list_plugins(const Arguments& arguments) {
  const char* json = nullptr;
  options_of(arguments).pass_to([&](const tumult_options* raw) { return tumult_list_plugins(raw, &json); });
  fmt::print("{}\n", json);
  return done;
}

}  // namespace

Subcommand plugin_list_subcommand() {
  return {"plugin list",
          {},
          "Show each plugin's settings, tables, commands and records",
          {content_options().back()},
          list_plugins};
}

}  // namespace tumult::cli

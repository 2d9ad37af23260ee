// `tumult plugin list`
#include <fmt/core.h>

#include "cli/reference.hpp"
#include "cli/subcommands.hpp"
#include "common/opening.hpp"

namespace tumult::tools {
namespace {

ExitStatus list_plugins(const Arguments& arguments) {
  const Document listing = plugin_listing(options_of(arguments));
  std::vector<Value> chosen;
  std::string names;
  for (const Value plugin : listing) {
    if (!arguments.has("only") || arguments.text("only") == plugin["name"].text()) chosen.push_back(plugin);
    names += join(" ", plugin["name"].text());
  }
  if (chosen.empty())
    throw Error(join("there is no plugin ", backquoted(arguments.text("only")), "; there are:", names));

  const std::string format = arguments.text("format", "text");
  if (format == "text") {
    fmt::print("{}", reference_text(chosen));
  } else if (format == "markdown") {
    fmt::print("{}", reference_markdown(chosen));
  } else if (format == "schema") {
    fmt::print("{}\n", scenario_json_schema(listing));
  } else if (format == "json") {
    fmt::print("{}\n", Json().list(chosen).text());
  } else {
    throw Error(join("--format is text, markdown, json or schema, not ", backquoted(format)));
  }
  return done;
}

}  // namespace

Subcommand plugin_list_subcommand() {
  return {
      "plugin list",
      {},
      "Show each plugin's settings, tables, commands and records",
      {{"only", "ID", "Show just this plugin"},
       {"format", "FORMAT", "text (the default), markdown, json, or schema: a JSON Schema of scenarios, for editors"},
       content_options().back()},
      list_plugins};
}

}  // namespace tumult::tools

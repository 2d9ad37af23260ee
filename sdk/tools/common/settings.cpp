#include "common/settings.hpp"

#include <optional>
#include <set>

#include "common/terminal.hpp"

namespace tumult::tools {
namespace {

/// Each column's name, as "table.column".
std::set<std::string> stored_names(Value description) {
  std::set<std::string> names;
  for (const Value table : description["tables"]) {
    for (const Value column : table["columns"]) names.insert(join(table["name"].text(), ".", column["name"].text()));
  }
  return names;
}

/// The description of the world without one setting, or nothing if the rest of the content needs that setting.
std::optional<Document> described_without(Options options, std::string_view setting) {
  std::erase(options.settings, setting);
  try {
    return World(options).call("describe");
  } catch (const HostError&) {
    return std::nullopt;
  }
}

/// Whether a setting of one plain value makes a column of that name in a global, and nothing reads the column.
bool adds_idle_value(const Options& options, Value description, std::string_view setting) {
  const std::string_view path = setting.substr(0, setting.find('='));
  if (setting.substr(path.size()).starts_with("={")) return false;
  for (const Value table : description["tables"]) {
    for (const Value column : table["columns"]) {
      const std::string name = join(table["name"].text(), ".", column["name"].text());
      if (table["kind"].text() != "global" || !path.ends_with(join(".globals.", name))) continue;
      const std::optional<Document> without = described_without(options, setting);
      return without && !stored_names(*without).contains(name);
    }
  }
  return false;
}

}  // namespace

void require_settings_to_matter(const Options& options, Value description, bool attached) {
  for (const Value added : description["added"]) {
    const std::string_view setting = added["setting"].text();
    if (!added["nearest"] || !described_without(options, setting)) continue;
    const std::string doubt = join("the scenario has no ", backquoted(added["key"].text()), " there; did you mean ",
                                   backquoted(added["nearest"].text()), "?");
    // A whole definition, such as a second rule, may well be meant.
    if (setting.find(join(added["key"].text(), "={")) == std::string_view::npos)
      throw Error(join(setting, ": ", doubt));
    print_error(join("--set ", setting, ": warning: ", doubt));
  }
  for (const std::string& setting : options.settings) {
    if (!attached && adds_idle_value(options, description, setting)) {
      throw Error(setting + ": the scenario has no such value, and nothing would read it");
    }
  }
}

}  // namespace tumult::tools

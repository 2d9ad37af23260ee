// Lays declarations out as sections of rows, and prints those as text or as Markdown.
#include "cli/reference.hpp"

#include <fmt/core.h>

#include "common/terminal.hpp"

namespace tumult::tools {
namespace {

struct ReferenceEntry {
  std::string name;
  std::string type;
  std::string help;
  bool inner = false;  // A parameter, a column or a field of the entry above.
};

/// Help is a phrase; some plugins end it with a full stop.
std::string phrase(Value help) {
  const std::string_view text = help.text();
  return std::string(text.substr(0, text.size() - (text.ends_with('.') ? 1 : 0)));
}

struct ReferenceSection {
  const char* title;
  std::vector<ReferenceEntry> entries{};
};

void add_fields(Value fields, const std::string& prefix, bool inner, bool with_defaults,
                std::vector<ReferenceEntry>& entries) {
  for (const Value field : fields) {
    const std::string_view own = field["name"].text();
    const std::string name = join(prefix, own);
    std::string type(field["type"].text());
    const Value fallback = field["default"];
    if (with_defaults && field["required"].flag() && !own.empty()) type += ", required";
    if (with_defaults && fallback && (fallback.size() != 0 || !fallback.text().empty())) {
      type += " = " + (fallback.is_text() ? std::string(fallback.text()) : Json().value(fallback).text());
    }
    entries.push_back({name.empty() ? "(all)" : name, type, phrase(field["help"]), inner});
    const char* step = type.find("map of") != std::string::npos ? "NAME." : "";
    add_fields(field["fields"], join(name, name.empty() ? "" : ".", step), inner, with_defaults, entries);
  }
}

std::vector<ReferenceSection> sections_of(Value plugin) {
  const auto headed = [](Value item, std::string_view type) {
    return ReferenceEntry{std::string(item["name"].text()), std::string(type), phrase(item["help"])};
  };
  ReferenceSection settings{"Settings"};
  add_fields(plugin["settings"], "", false, true, settings.entries);
  ReferenceSection tables{"Tables"};
  for (const Value table : plugin["tables"]) {
    tables.entries.push_back(
        headed(table, table["owner"] ? join("child of ", table["owner"].text()) : table["kind"].text()));
    for (const Value column : table["columns"]) {
      std::string type(column["type"].text());
      if (column["target"]) type += join(" of ", column["target"].text());
      if (column["lanes"].integer() > 1) type += join(" x ", column["lanes"].text());
      tables.entries.emplace_back(headed(column, type + (column["guarded"].flag() ? ", read-only" : ""))).inner = true;
    }
  }
  ReferenceSection commands{"Commands"};
  for (const Value command : plugin["commands"]) {
    commands.entries.push_back(headed(command, command["changes_state"].flag() ? "changes state" : "changes nothing"));
    add_fields(command["params"], "", true, true, commands.entries);
  }
  ReferenceSection records{"Records"};
  for (const Value topic : plugin["topics"]) {
    records.entries.push_back(headed(topic, ""));
    add_fields(topic["fields"], "", true, false, records.entries);
  }
  ReferenceSection outcomes{"Outcomes"};
  for (const Value outcome : plugin["outcomes"]) outcomes.entries.push_back(headed(outcome, "number"));
  std::vector<ReferenceSection> sections{settings, tables, commands, records, outcomes};
  std::erase_if(sections, [](const ReferenceSection& section) { return section.entries.empty(); });
  return sections;
}

std::string summary_of(Value plugin) {
  std::string summary = phrase(plugin[plugin["error"] ? "error" : "help"]);
  for (std::size_t index = 0; index < plugin["needs"].size(); ++index) {
    summary += join(index == 0 ? ". Loads " : ", ", plugin["needs"].at(index).text());
  }
  return summary + ".";
}

std::string table_cell(std::string_view text) {
  std::string cell;
  bool in_code = false;
  for (const char letter : text) {
    in_code = in_code != (letter == '`');
    if (letter == '|' || (!in_code && (letter == '<' || letter == '*'))) cell += '\\';
    cell += letter == '\n' ? ' ' : letter;
  }
  return cell;
}

}  // namespace

Document plugin_listing(const Options& options) {
  const char* json = nullptr;
  options.pass_to([&](const tumult_options* raw) { return tumult_list_plugins(raw, &json); });
  return Document(json);
}

std::string reference_text(std::span<const Value> plugins) {
  std::string text;
  for (const Value plugin : plugins) {
    text += fmt::format("{}  {}\n", styled(TextStyle::bold, plugin["name"].text()), printable(summary_of(plugin)));
    for (const ReferenceSection& section : sections_of(plugin)) {
      text += fmt::format("  {}\n", styled(TextStyle::cyan, section.title));
      for (const ReferenceEntry& entry : section.entries) {
        text +=
            fmt::format("    {:<32} {}{}\n", printable((entry.inner ? "  " : "") + entry.name), printable(entry.help),
                        entry.type.empty() ? "" : styled(TextStyle::dim, " (" + entry.type + ")"));
      }
    }
    text += '\n';
  }
  return text;
}

std::string reference_markdown(std::span<const Value> plugins) {
  std::string text =
      "# Reference\n\nWhat each plugin declares with no content; content adds its own tables, columns and commands. "
      "`./dev docs` writes this page\nfrom `tumult plugin list`.\n\n";
  for (const Value plugin : plugins) text += fmt::format("[{0}](#{0})\n", plugin["name"].text());
  for (const Value plugin : plugins) {
    text += fmt::format("\n## {}\n\n{}\n", plugin["name"].text(), table_cell(summary_of(plugin)));
    for (const ReferenceSection& section : sections_of(plugin)) {
      text += fmt::format("\n| {} | Type | Meaning |\n|---|---|---|\n", section.title);
      for (const ReferenceEntry& entry : section.entries) {
        text += fmt::format("| {}`{}` | {} | {} |\n", entry.inner ? "&emsp;" : "", entry.name, table_cell(entry.type),
                            table_cell(entry.help));
      }
    }
  }
  return text;
}

}  // namespace tumult::tools

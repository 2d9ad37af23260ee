#include "loader/names.hpp"

#include <tumult/unstable/letter_case.hpp>
#include <tumult/unstable/name_sets.hpp>
#include <unordered_set>

#include "bytes.hpp"
#include "loader/builder.hpp"
#include "loader/scenario.hpp"
#include "storage/cells.hpp"

namespace tumult::kernel {
namespace {

using Names = std::set<std::string, std::less<>>;

Names declared_by(const std::string& plugin, const RunOptions& options) {
  Names names;
  const auto add = [&](std::string_view name, const std::string& declarer) {
    if (declarer == plugin) names.emplace(name);
  };
  std::unique_ptr<World> listing;
  try {
    listing = listing_world(plugin, options);
  } catch (const Error&) {
    return names;  // A plugin that cannot load is no help.
  }
  for (const TableStore* table : listing->store.tables()) {
    add(table->name, table->definer.plugin);
    // The columns of its own tables have everyday names, which would mislead.
    const bool shared = table->definer.plugin != plugin;
    for (const ColumnStore* column : table->stores()) {
      if (shared) add(column->name, column->definer.plugin);
    }
  }
  for (const auto& [name, command] : listing->registry.commands) add(name, command.scope->plugin->id);
  for (const auto& entry : listing->registry.interfaces) {
    for (const auto& provider : entry.second) {
      const std::string_view name = provider->name;
      add(name.substr(0, name.find('/')), scope_of(provider->scope).plugin->id);
    }
  }
  return names;
}

/// The column whose cells are in a set: a table's `name`, or the one that is given as "TABLE.COLUMN".
ColumnStore* column_of(World& world, std::string_view set) {
  if (TableStore* table = world.store.find(set)) return table->names();
  const std::size_t dot = set.find('.');
  TableStore* table = world.store.find(set.substr(0, dot));
  ColumnStore* column = table != nullptr ? table->find(set.substr(dot + 1)) : nullptr;
  return column != nullptr && column->type == TUMULT_SYMBOL && column->lanes == 1 ? column : nullptr;
}

bool holds_itself(World& world, std::string_view set, std::string_view name) {
  const auto names = world.registry.names.find(set);
  if (names != world.registry.names.end() && names->second.contains(name)) return true;
  ColumnStore* column = column_of(world, set);
  if (column == nullptr) return false;
  const auto key = static_cast<std::uint64_t>(symbol(name));
  return column->initial == bytes_of(std::span(&key, 1)) ||
         store_of(column->table).index({&column, 1}).find(&key) != no_row;
}

/// The set, and then those whose names it takes in.
std::vector<std::string_view> with_included(const World& world, std::string_view set) {
  std::vector<std::string_view> sets{set};
  for (std::size_t done = 0; done < sets.size(); ++done) {
    const auto listed = world.registry.names.find(sets[done]);
    if (listed == world.registry.names.end()) continue;
    for (auto name = listed->second.lower_bound(whole_set_mark);
         name != listed->second.end() && name->starts_with(whole_set_mark); ++name) {
      const std::string_view included = std::string_view(*name).substr(whole_set_mark.size());
      if (std::ranges::find(sets, included) == sets.end()) sets.push_back(included);
    }
  }
  return sets;
}

/// Whether the set is one of content's own tables, whose first rows are all that content ever names. Only the game
/// could add another, and content says so by declaring the set open.
bool is_complete_table(World& world, std::string_view set) {
  TableStore* table = world.store.find(set);
  if (table == nullptr || !table->definer.for_content || world.registry.open_sets.contains(set)) return false;
  const ColumnStore* names = table->names();
  if (texts_in(names, world.store.symbols).empty()) return false;
  return std::ranges::none_of(world.scheduler.systems(),
                              [names](const SystemStore& system) { return system.scope->access.writes(*names); }) &&
         std::ranges::none_of(world.registry.commands,
                              [names](const auto& command) { return command.second.scope->access.writes(*names); });
}

/// Checks names one by one, and remembers what each set holds.
class NameChecker {
 public:
  explicit NameChecker(World& world) : world_(world) {}

  void expect(std::string_view set, std::string_view name, Place place) {
    if (set.starts_with(needed_mark)) {
      set.remove_prefix(needed_mark.size());
      return check(set, name, place, refuses_strangers(set));
    }
    if (!name.starts_with(whole_set_mark)) return check(set, name, place, is_closed(world_, set));
    const std::string_view other = name.substr(whole_set_mark.size());
    if (!compared_.emplace(set, other).second) return;
    for (const std::string_view each : names_of(other)) check(set, each, place, false);
  }

 private:
  bool refuses_strangers(std::string_view set) {
    const auto [answer, fresh] = refusing_.try_emplace(set);
    if (fresh) answer->second = is_closed(world_, set) || is_complete_table(world_, set);
    return answer->second;
  }

  const std::vector<std::string_view>& names_of(std::string_view set) {
    const auto [names, fresh] = known_.try_emplace(set);
    if (fresh) names->second = names_in(world_, set);
    return names->second;
  }

  void check(std::string_view set, std::string_view name, Place place, bool closed) {
    if (name.empty() || world_.diagnostics.full() || holds_itself(world_, set, name)) return;
    if (!closed && (near_misses_.is_spent() || world_.diagnostics.full_of_warnings())) return;
    if (is_in_set(world_, set, name)) return;
    const std::string what = kind_of_name(world_, set);
    if (closed) {
      const char* const advice =
          is_closed(world_, set) ? "" : " (if the game adds that row, give the table `open: true`)";
      return world_.diagnostics.error(place, unknown_name(what, name, names_of(set)) + advice);
    }
    const std::string_view meant = near_misses_.find(name, names_of(set));
    if (!meant.empty()) world_.diagnostics.warn(place, unknown_name(what, name, {&meant, 1}));
  }

  World& world_;
  std::map<std::string_view, std::vector<std::string_view>> known_;
  std::map<std::string_view, bool> refusing_;
  std::set<std::pair<std::string_view, std::string_view>> compared_;
  NearMissSearch near_misses_;
};

bool declares(const std::vector<Schema>& fields, std::string_view key) {
  return std::ranges::any_of(fields,
                             [key](const Schema& field) { return field.name == key || declares(field.fields, key); });
}

void list_choices(World& world, ColumnStore& column) {
  const NameSources sources = sources_of(world, column.names);
  if (!sources.columns.empty()) return;
  column.choices = {Symbol::none};
  for (const std::string_view name : sources.listed) column.choices.push_back(world.store.symbols.intern(name));
  std::ranges::sort(column.choices);
}

void check_contents_sets(World& world) {
  for (const TableStore* table : world.store.tables()) {
    for (ColumnStore* column : table->stores()) {
      if (!column->definer.for_content || column->names == nullptr) continue;
      if (is_closed(world, column->names)) list_choices(world, *column);
      if (world.registry.names.contains(column->names) || column_of(world, column->names) != nullptr) continue;
      world.diagnostics.warn(column->definer.place, unknown_key("set of names", column->names, world.registry.names));
    }
  }
}

}  // namespace

bool is_closed(World& world, std::string_view set) {
  if (world.registry.open_sets.contains(set)) return false;
  const TableStore* table = world.store.find(set);
  return table != nullptr ? (table->flags & TUMULT_FIXED) != 0
                          : column_of(world, set) == nullptr && world.registry.names.contains(set);
}

bool is_in_set(World& world, std::string_view set, std::string_view name) {
  const auto holds = [&](std::string_view each) { return holds_itself(world, each, name); };
  return holds(set) || std::ranges::any_of(with_included(world, set), holds);
}

bool is_only_listed(const World& world, std::string_view set) {
  const auto is_set = [set](const TableStore* table) { return table->name == set; };
  return std::ranges::none_of(world.store.tables(), is_set) && with_included(world, set).size() == 1;
}

std::string kind_of_name(World& world, std::string_view set) {
  return world.store.find(set) != nullptr ? "name in " + backquoted(set) : std::string(set);
}

NameSources sources_of(World& world, std::string_view set) {
  NameSources sources;
  for (const std::string_view each : with_included(world, set)) {
    if (ColumnStore* column = column_of(world, each)) sources.columns.push_back(column);
    const auto listed = world.registry.names.find(each);
    if (listed == world.registry.names.end()) continue;
    for (const std::string& name : listed->second) {
      if (!name.starts_with(whole_set_mark)) sources.listed.emplace_back(name);
    }
  }
  return sources;
}

std::vector<std::string_view> names_in(World& world, std::string_view set) {
  auto [names, columns] = sources_of(world, set);
  for (const ColumnStore* column : columns) {
    const std::vector<std::string_view> cells = texts_in(column, world.store.symbols);
    names.insert(names.end(), cells.begin(), cells.end());
  }
  std::unordered_set<std::string_view> seen;
  std::erase_if(names, [&seen](std::string_view name) { return !seen.insert(name).second; });
  return names;
}

void check_expected_names(World& world) {
  check_contents_sets(world);
  const std::vector<ExpectedName> expected = std::exchange(world.registry.expected_names, {});
  NameChecker checker(world);
  for (const auto& [set, name, place] : expected) {
    checker.expect(set, name, place);
    world.registry.used_names[set.substr(set.starts_with(needed_mark) ? needed_mark.size() : 0)].insert(name);
  }
}

bool is_declared_key(const World& world, std::string_view key) {
  const auto in_plugin = [key](const PluginUse& plugin) { return plugin.id == key || declares(plugin.settings, key); };
  Arena arena;
  return std::ranges::any_of(world.scopes.plugins(), in_plugin) || declares(scenario_schema(arena).fields, key);
}

void warn_of_near_misses(World& world) {
  for (const auto& [item, meant] : world.content->near_misses()) {
    if (is_declared_key(world, item.key())) continue;
    world.diagnostics.warn(item.key_place(), join(backquoted(item.key()), " is new here, but an included file has ",
                                                  backquoted(meant), "; did you mean to change that?"));
  }
}

std::map<std::string, std::string> check_new_names(World& world) {
  std::map<std::string, std::string> doubts;
  const Value renames = world.scenario["renamed"]["names"];
  if (renames.size() == 0) return doubts;
  const std::string texts = world.store.symbols.all();
  std::vector<std::string_view> known;
  for (std::size_t at = 0; at < texts.size(); at += known.back().size() + 1) known.emplace_back(texts.data() + at);
  for (const auto& set : world.registry.names) known.insert(known.end(), set.second.begin(), set.second.end());
  std::ranges::sort(known);
  NearMissSearch near_misses;
  for (const Value entry : renames) {
    const std::string_view name = entry.text();
    if (name.empty() || renames[name] || std::ranges::binary_search(known, name)) continue;
    if (world.diagnostics.full_of_warnings() || near_misses.is_spent()) break;
    const std::string_view meant = near_misses.find(name, known);
    // Some plugins take their names in any letter case.
    if (meant.empty() || meant == entry.key() || lower_case(meant) == lower_case(name)) continue;
    const std::string doubt = join("`renamed` turns ", backquoted(entry.key()), " into ", backquoted(name),
                                   ", which the content lacks; did you mean ", backquoted(meant), "?");
    world.diagnostics.warn(entry.place(), doubt);
    doubts.emplace(entry.key(), doubt);
  }
  return doubts;
}

std::string supplier_advice(World& world, std::string_view name) {
  if (world.sealed || world.scopes.all().front().listing != 0) return {};
  // Asking a plugin means building a world of it, so each thread remembers what each file said.
  thread_local std::map<std::string, Names> by_file;
  for (const auto& [id, file] : find_plugins(world.options.plugin_folders)) {
    if (std::ranges::find(world.scopes.plugins(), id, &PluginUse::id) != world.scopes.plugins().end()) continue;
    const std::string key = join(id, " ", file);
    if (!by_file.contains(key)) by_file.emplace(key, declared_by(id, world.options));
    if (by_file[key].contains(name))
      return join(" (the plugin ", backquoted(id), " has ", backquoted(name), ": add it under `plugins`)");
  }
  return {};
}

}  // namespace tumult::kernel

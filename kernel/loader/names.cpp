#include "loader/names.hpp"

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

bool is_closed(World& world, std::string_view set) {
  if (world.registry.open_sets.contains(set)) return false;
  const TableStore* table = world.store.find(set);
  return table != nullptr ? (table->flags & TUMULT_FIXED) != 0
                          : column_of(world, set) == nullptr && world.registry.names.contains(set);
}

bool contains(World& world, std::string_view set, std::string_view name) {
  const auto names = world.registry.names.find(set);
  if (names != world.registry.names.end() && names->second.contains(name)) return true;
  ColumnStore* column = column_of(world, set);
  if (column == nullptr) return false;
  const auto key = static_cast<std::uint64_t>(symbol(name));
  return column->initial == bytes_of(std::span(&key, 1)) ||
         store_of(column->table).index({&column, 1}).find(&key) != no_row;
}

bool declares(const std::vector<Schema>& fields, std::string_view key) {
  return std::ranges::any_of(fields,
                             [key](const Schema& field) { return field.name == key || declares(field.fields, key); });
}

void check_contents_sets(World& world) {
  for (const TableStore* table : world.store.tables()) {
    for (const ColumnStore* column : table->stores()) {
      if (!column->definer.for_content || column->names == nullptr) continue;
      if (world.registry.names.contains(column->names) || column_of(world, column->names) != nullptr) continue;
      world.diagnostics.warn(column->definer.place, unknown_key("set of names", column->names, world.registry.names));
    }
  }
}

}  // namespace

std::vector<std::string_view> names_in(World& world, std::string_view set) {
  std::vector<std::string_view> names = texts_in(column_of(world, set), world.store.symbols);
  const auto listed = world.registry.names.find(set);
  if (listed != world.registry.names.end()) names.insert(names.end(), listed->second.begin(), listed->second.end());
  return names;
}

void check_expected_names(World& world) {
  check_contents_sets(world);
  // Each stranger is compared with every known name, so a large open set gets a limited look.
  std::int64_t comparisons_left = 20'000'000;
  std::map<std::string_view, std::vector<std::string_view>> known;
  const std::vector<ExpectedName> expected = std::exchange(world.registry.expected_names, {});
  for (const auto& [set, name, place] : expected) {
    if (name.empty() || world.diagnostics.full() || contains(world, set, name)) continue;
    const auto [names, fresh] = known.try_emplace(set);
    if (fresh) names->second = names_in(world, set);
    const std::string what = world.store.find(set) != nullptr ? "name in " + backquoted(set) : set;
    if (is_closed(world, set)) {
      world.diagnostics.error(place, unknown_name(what, name, names->second));
    } else if (comparisons_left > 0) {
      comparisons_left -= std::ssize(names->second);
      const std::string_view meant = near_miss(name, names->second);
      if (!meant.empty()) world.diagnostics.warn(place, unknown_name(what, name, {&meant, 1}));
    }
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

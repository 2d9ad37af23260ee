#include "loader/scope.hpp"

#include <algorithm>

#include "world.hpp"

namespace tumult::kernel {

Access Scope::whole_access() const {
  Access whole = access;
  std::set<std::pair<const Scope*, bool>> seen{{this, false}};
  auto waiting = inherited;
  while (!waiting.empty()) {
    const auto [from, any_row] = waiting.back();
    waiting.pop_back();
    if (!seen.emplace(from, any_row).second) continue;
    whole.add(from->access, any_row);
    for (const auto& [further, further_any_row] : from->inherited)
      waiting.emplace_back(further, any_row || further_any_row);
  }
  return whole;
}

Scope& Scopes::open(World& world, std::string plugin, Value config, Place place, bool listing) {
  PluginUse& use = plugins_.emplace_back(PluginUse{std::move(plugin), place});
  const tumult_value* own = config ? config.raw() : world.arena.keep(null_node(place)).raw();
  asked_.emplace(own, Asked{&use});
  return scopes_.emplace_back(Scope{
      {sizeof(tumult_scope), listing ? 1U : 0U, &plugin_api(), &world.clock, own, world.options.host}, &world, &use});
}

Scope& Scopes::open(const Scope& parent, const tumult_value* config) {
  Scope& scope = scopes_.emplace_back(Scope{parent, parent.world, parent.plugin});
  if (config != nullptr) {
    scope.config = config;
    asked_.emplace(config, Asked{parent.plugin});
  }
  return scope;
}

Value Scopes::setting(Scope& scope, Schema schema) {
  const Value config(scope.config);
  asked_.at(scope.config).keys.insert(schema.name);
  const Place owner = scope.or_here(config.key().empty() ? config.place() : config.key_place());
  const Value checked = Checker(scope.world->arena, scope.world->diagnostics, scope.clock->game_rate)
                            .with_paths(scope.world->content->space())
                            .check(schema.name.empty() ? config : config[schema.name], schema, owner);
  std::vector<Schema>& settings = scope.plugin->settings;
  if (std::none_of(settings.begin(), settings.end(), [&](const Schema& each) { return each.name == schema.name; })) {
    settings.push_back(std::move(schema));
  }
  return checked;
}

void Scopes::check_keys(Value config, const Asked& asked, Diagnostics& diagnostics) const {
  if (!config || asked.keys.contains("")) return;
  const bool one_instance_each = config.is_list() && config.size() != 0 && asked_.contains(config.at(0).raw());
  if (one_instance_each) return;
  if (!config.is_map()) {
    return diagnostics.error(config.place(),
                             join("the settings of ", backquoted(asked.plugin->id), " must be a map, such as {}"));
  }
  const std::vector<std::string_view> known(asked.keys.begin(), asked.keys.end());
  for (const Value item : config) {
    if (asked.keys.contains(item.key())) continue;
    diagnostics.error(item.key_place(), unknown_name(asked.plugin->id + " setting", item.key(), known));
  }
}

void Scopes::check_keys(const PluginUse& plugin, Diagnostics& diagnostics) const {
  for (const auto& [config, asked] : asked_) {
    if (asked.plugin == &plugin) check_keys(Value(config), asked, diagnostics);
  }
}

void Scopes::seal(Diagnostics& diagnostics) {
  for (const auto& [config, asked] : asked_) check_keys(Value(config), asked, diagnostics);
  for (const Scope& scope : scopes_) {
    for (ColumnStore* column : scope.access.used_columns()) {
      if (column->definer.plugin != scope.plugin->id) column->flags |= TUMULT_WANTED;
    }
  }
  for (Scope& scope : scopes_) {
    scope.access = scope.whole_access();
    scope.inherited.clear();
    scope.access.seal();
  }
}

}  // namespace tumult::kernel

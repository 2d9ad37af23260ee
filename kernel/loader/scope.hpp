// Scopes: who declares, with which settings, and with what access.
#pragma once

#include <deque>

#include "content/schema.hpp"
#include "schedule/access.hpp"

namespace tumult::kernel {

struct World;

/// One plugin in one world.
struct PluginUse {
  std::string id;
  Place place;  ///< Where the scenario asks for it, or for the plugin that needs it.
  std::vector<Schema> settings{};
};

struct Scope : tumult_scope {
  std::string user() const { return join("the plugin ", backquoted(plugin->id)); }
  /// `place` if it is one, or else where the plugin was asked for.
  Place or_here(Place place) const { return place.file != nullptr ? place : plugin->place; }
  /// Its own access, with all that it inherits so far.
  Access whole_access() const;

  World* world;
  PluginUse* plugin;
  Access access{};
  std::vector<std::pair<Scope*, bool>> inherited{};  ///< Each with whether it is used at any row.
};

inline Scope& scope_of(tumult_scope* scope) { return *static_cast<Scope*>(scope); }

class Scopes {
 public:
  Scope& open(World& world, std::string plugin, Value config, Place place, bool listing);
  /// Shares the parent's settings if `config` is null.
  Scope& open(const Scope& parent, const tumult_value* config);

  /// Declares a setting and gives its checked value.
  Value setting(Scope& scope, Schema schema);

  /// Reports keys that nobody declared, and gives each scope all that it inherits.
  void seal(Diagnostics& diagnostics);
  /// Reports the keys among one plugin's settings that it has not asked for.
  void check_keys(const PluginUse& plugin, Diagnostics& diagnostics) const;

  const std::deque<PluginUse>& plugins() const { return plugins_; }
  const std::deque<Scope>& all() const { return scopes_; }
  /// The address that stands for a named resource in an Access.
  const void* resource(const char* name) { return &*resources_.emplace(name).first; }

 private:
  struct Asked {
    const PluginUse* plugin;
    std::set<std::string, std::less<>> keys{};
  };

  void check_keys(Value config, const Asked& asked, Diagnostics& diagnostics) const;

  std::deque<PluginUse> plugins_;
  std::deque<Scope> scopes_;
  std::map<const tumult_value*, Asked> asked_;
  std::set<std::string> resources_;
};

/// The functions that plugins call.
const tumult_kernel& plugin_api();

}  // namespace tumult::kernel

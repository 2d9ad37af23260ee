// What plugins have declared, other than tables, systems and topics.
#pragma once

#include <array>

#include "loader/scope.hpp"

namespace tumult::kernel {

struct Exchange;

struct CommandStore {
  Schema params;  ///< An object of no name, whose help is the command's.
  bool changes_state;
  tumult_callback callback;
  Scope* scope;
  /// It moves time or replaces the state, so content cannot send it, and it tells observers itself.
  bool steers = false;
  bool runs_world = false;
  /// How the link serves it, with frames, while the world listens. A command of the link's own has no other callback.
  std::function<void(World& world, Value params, Exchange& exchange, Json& result)> over_link{};
};

struct OutcomeStore {
  std::string help;
  tumult_callback callback;
  Scope* scope;
};

struct ViewStore {
  Value members;
  std::string plugin;
};

struct Hook {
  tumult_callback callback;
  Scope* scope;
};

struct ExpectedCommand {
  Value method;
  Value params;
};

struct ExpectedName {
  std::string set;
  std::string name;
  Place place;
};

struct Registry {
  using Hooks = std::multimap<std::int32_t, Hook>;

  std::map<std::string, CommandStore, std::less<>> commands;
  std::map<std::string, OutcomeStore> outcomes;
  std::vector<ViewStore> views;
  NameSets names;
  std::set<std::string, std::less<>> open_sets;
  std::vector<ExpectedName> expected_names;
  NameSets used_names;  ///< The same once they are checked. An open set may lack some.
  std::vector<ExpectedCommand> expected;
  std::array<Hooks, TUMULT_ON_RESTORE + 1> hooks;
  /// By id, and each id's providers by name.
  std::map<std::string, std::vector<std::unique_ptr<tumult_interface>>, std::less<>> interfaces;
};

}  // namespace tumult::kernel

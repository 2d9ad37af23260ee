// What the five kinds of plugin share: metric, event, story, behaviour and meme.
//
// Each is a type whose constructor declares what it needs. Beside its kind's own members, any of them may have
//
//   void connect(Setup&)   once every plugin has declared
//   void start(Call&)      when a new world starts
//   void restore(Call&)    after a load
#pragma once

#include <tumult/plugin.hpp>

namespace tumult {

/// Makes a `Type(own, args...)` that lasts as long as the world, as `own` must, and hooks it up.
template <class Type, class OwnSetup, class... Args>
Type& make_instance(OwnSetup& own, Args&&... args) {
  static_assert(
      !requires { &Type::connect; } || requires(Type type, Setup setup) { type.connect(setup); },
      "`connect` must take a tumult::Setup&");
  Type& instance = own.template keep<Type>(own, std::forward<Args>(args)...);
  own.hook_up(instance);
  return instance;
}

/// Calls `offer(setup, name)` for a plugin's config, or for each item of it if it is a list.
template <class Offer>
void for_each_instance(const Setup& setup, const std::string& name, Offer offer) {
  if (!setup.config().is_list()) return static_cast<void>(offer(setup, name));
  int number = 0;
  for (const Value config : setup.setting({"", "list of any", "The settings of each instance"})) {
    offer(setup.part(config), join(name, " ", std::to_string(++number)));
  }
}

}  // namespace tumult

/// Exports a plugin whose whole declaration is one statement, in which `setup` is its Setup.
#define TUMULT_KIND(id, help, needs, ...)                            \
  namespace {                                                        \
  struct TumultKindPlugin {                                          \
    explicit TumultKindPlugin(tumult::Setup& setup) { __VA_ARGS__; } \
  };                                                                 \
  }                                                                  \
  TUMULT_PLUGIN(id, TumultKindPlugin, help, needs)

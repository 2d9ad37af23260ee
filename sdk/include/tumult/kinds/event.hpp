// An event plugin in C++: a type with a constructor from Setup&, and whichever it needs of
//
//   bool can_start(const Call&) const   whether the director may choose it now
//   bool start(Occurrence&)             false if it failed to start
//   bool tick(Occurrence&)              each tick of its duration; false ends it early
//   void end(Occurrence&)
//
// `start` and `tick` may return nothing. Each event that names the plugin gets its own instance and settings.
#pragma once

#include <tumult/kinds/event.h>

#include <tumult/plugin.hpp>

namespace tumult {

class Occurrence : public Call {
 public:
  Occurrence(tumult_call* call, const tumult_occurrence* occurrence) : Call(call), occurrence_(occurrence) {}

  /// Its row of `occurrences`: the `owner` for rows of its own, and the entity for its dice.
  Id id() const { return Id{occurrence_->id}; }
  Id director() const { return Id{occurrence_->director}; }
  Symbol event() const { return Symbol{occurrence_->event}; }
  /// The event's `size`; 1 unless the content says otherwise.
  double size() const { return occurrence_->magnitude; }
  /// Seconds since it started.
  double age() const { return occurrence_->age; }

 private:
  const tumult_occurrence* occurrence_;
};

/// Offers `Type` under the name that events give as their `plugin`.
template <class Type>
class EventProvider {
 public:
  EventProvider(const Setup& setup, const std::string& name) {
    static constexpr tumult_event functions{sizeof(tumult_event), create, can_start, start, tick, end};
    setup.provide(TUMULT_EVENT_ID, name, &functions, nullptr);
    if (setup.listing()) make(setup);
  }

 private:
  static Type& make(const Setup& setup) { return setup.keep<Type>(setup.keep<Setup>(setup)); }

  /// Runs a member that returns a bool, or nothing for true.
  template <class Member>
  static tumult_status ask(tumult_call* call, std::uint32_t* answer, Member member) {
    return guard(call, [&] {
      if constexpr (std::is_void_v<decltype(member())>) {
        member();
      } else if (!member()) {
        *answer = 0;
      }
    });
  }

  static tumult_status create(void* /*self*/, tumult_call* call, tumult_scope* scope, void** instance) {
    return guard(call, [&] { *instance = &make(Setup(scope)); });
  }
  static tumult_status can_start(void* instance, tumult_call* call, std::uint32_t* possible) {
    return ask(call, possible, [&] {
      if constexpr (requires { &Type::can_start; }) return static_cast<const Type*>(instance)->can_start(Call(call));
    });
  }
  static tumult_status start(void* instance, tumult_call* call, const tumult_occurrence* raw, std::uint32_t* started) {
    Occurrence occurrence(call, raw);
    return ask(call, started, [&] {
      if constexpr (requires { &Type::start; }) return static_cast<Type*>(instance)->start(occurrence);
    });
  }
  static tumult_status tick(void* instance, tumult_call* call, const tumult_occurrence* raw, std::uint32_t* going) {
    Occurrence occurrence(call, raw);
    return ask(call, going, [&] {
      if constexpr (requires { &Type::tick; }) return static_cast<Type*>(instance)->tick(occurrence);
    });
  }
  static tumult_status end(void* instance, tumult_call* call, const tumult_occurrence* raw) {
    Occurrence occurrence(call, raw);
    return guard(call, [&] {
      if constexpr (requires { &Type::end; }) static_cast<Type*>(instance)->end(occurrence);
    });
  }
};

}  // namespace tumult

/// Exports an event plugin. Load it under `plugins`, and name it in an event: `{plugin: ID, with: {SETTINGS}}`.
#define TUMULT_EVENT(id, Type, help)                                                             \
  namespace {                                                                                    \
  struct TumultEventPlugin {                                                                     \
    explicit TumultEventPlugin(tumult::Setup& setup) { tumult::EventProvider<Type>(setup, id); } \
  };                                                                                             \
  }                                                                                              \
  TUMULT_PLUGIN(id, TumultEventPlugin, help, "events")

// An event plugin in C++: a type with a constructor from Setup&, and whichever it needs of
//
//   bool can_start(const Call&) const   whether the director may choose it now
//   bool start(Occurrence&)             false if it failed to start
//   bool tick(Occurrence&)              each tick of its duration; false ends it early
//   void end(Occurrence&)
//
// `start` and `tick` may return nothing. Each event that names the plugin gets its own instance and settings. It
// may have the hooks of kind.hpp too; the world's `start(Call&)` is then an overload beside `start(Occurrence&)`.
#pragma once

#include <tumult/kinds/event.h>

#include <tumult/kinds/kind.hpp>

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

namespace detail {

/// An event plugin's type, as the C functions and the world's hooks call it.
template <class Type>
struct EventInstance {
  explicit EventInstance(Setup& setup) : event(setup) {}

  void connect(Setup& setup) requires requires(Type type) { type.connect(setup); }
  { event.connect(setup); }
  void restore(Call& call) requires requires(Type type) { type.restore(call); }
  { event.restore(call); }
  /// A lone `start` is the occurrence's, even if it would accept a plain Call.
  void start(Call& call) requires(
      !requires { &Type::start; } && requires(Type type) { type.start(call); }) {
    event.start(call);
  }

  Type event;
};

/// Runs `member(event)`, which returns a bool, or nothing for true.
template <class Type, class Member>
tumult_status ask_event(void* instance, tumult_call* call, std::uint32_t* answer, Member member) {
  return guard(call, [&] {
    Type& event = static_cast<EventInstance<Type>*>(instance)->event;
    if constexpr (std::is_void_v<decltype(member(event))>) {
      member(event);
    } else if (!member(event)) {
      *answer = 0;
    }
  });
}

}  // namespace detail

/// Offers `Type` under the name that events give as their `plugin`.
template <class Type>
void provide_event(const Setup& setup, const std::string& name) {
  using Instance = detail::EventInstance<Type>;
  auto& functions = setup.keep<tumult_event>(tumult_event{sizeof(tumult_event)});
  functions.create = [](void*, tumult_call* call, tumult_scope* scope, void** instance) {
    return guard(call, [&] { *instance = &make_instance<Instance>(Setup(scope).keep<Setup>(scope)); });
  };
  if constexpr (requires { &Type::can_start; }) {
    functions.can_start = [](void* self, tumult_call* call, std::uint32_t* possible) {
      return detail::ask_event<Type>(self, call, possible, [&](const Type& own) { return own.can_start(Call(call)); });
    };
  }
  if constexpr (
      requires { &Type::start; } || requires(Type type, Occurrence it) { type.start(it); }) {
    functions.start = [](void* self, tumult_call* call, const tumult_occurrence* raw, std::uint32_t* started) {
      Occurrence occurrence(call, raw);
      return detail::ask_event<Type>(self, call, started, [&](Type& own) { return own.start(occurrence); });
    };
  }
  if constexpr (requires { &Type::tick; }) {
    functions.tick = [](void* self, tumult_call* call, const tumult_occurrence* raw, std::uint32_t* going) {
      Occurrence occurrence(call, raw);
      return detail::ask_event<Type>(self, call, going, [&](Type& own) { return own.tick(occurrence); });
    };
  }
  if constexpr (requires { &Type::end; }) {
    functions.end = [](void* self, tumult_call* call, const tumult_occurrence* raw) {
      Occurrence occurrence(call, raw);
      return detail::ask_event<Type>(self, call, nullptr, [&](Type& own) { own.end(occurrence); });
    };
  }
  setup.provide(TUMULT_EVENT_ID, name, &functions, nullptr);
  if (setup.listing()) setup.keep<Instance>(setup.keep<Setup>(setup));
}

}  // namespace tumult

/// Exports an event plugin. Load it under `plugins`, and name it in an event: `{plugin: ID, with: {SETTINGS}}`.
#define TUMULT_EVENT(id, Type, help) TUMULT_KIND(id, help, "events", tumult::provide_event<Type>(setup, id))

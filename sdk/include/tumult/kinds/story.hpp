// A story plugin in C++: a type with a constructor from Setup&, and
//
//   void outline(const Situation&, Outline&) const   the present beat, then any that it expects
//   void advance(const Situation&)                   optional: after each measurement, to change its state
//   void restart(const Call&, Id director)           optional: a new round begins
//   void repertoire(Outline&) const                  optional: every beat that it might tell, for `tumult check`
//   const char* mode(std::uint32_t index) const      optional: the modes that it knows; null past the last
#pragma once

#include <tumult/kinds/story.h>

#include <tumult/kinds/kind.hpp>
#include <tumult/unstable/director.hpp>

namespace tumult {

class Situation : public Call {
 public:
  Situation(tumult_call* call, const tumult_situation* now) : Call(call), now_(now) {}

  Id director() const { return Id{now_->director}; }
  /// Seconds since the round began.
  double round_time() const { return now_->round_time; }
  double players() const { return now_->players; }
  double measured(Metric metric) const { return now_->measured[metric.index()]; }
  /// How many seconds ahead the director would like to know.
  double horizon() const { return now_->horizon; }

 private:
  const tumult_situation* now_;
};

/// A goal for one metric.
struct Aim : tumult_aim {
  Aim(Metric what, double point) : Aim(what, point, point) {}
  Aim(Metric what, double least, double most) : tumult_aim{what.index(), least, most} {}
};

class Outline {
 public:
  Outline(const Context& context, const tumult_outline* out) : context_(context), out_(out) {}

  /// Adds a beat that lasts `seconds` more. `flags` are TUMULT_BEAT_RECOVERY and TUMULT_BEAT_QUIET.
  void beat(std::string_view name, double seconds, std::initializer_list<Aim> goal, std::uint32_t flags = 0) const {
    add({.size = sizeof(tumult_beat),
         .flags = flags,
         .name = static_cast<tumult_symbol>(context_.intern(name)),
         .seconds = seconds,
         .aims = goal.begin(),
         .aim_count = static_cast<std::uint32_t>(goal.size())});
  }
  void add(const tumult_beat& beat) const { out_->add(out_->self, &beat); }

 private:
  Context context_;
  const tumult_outline* out_;
};

/// Offers one `Type` to the director.
template <class Type>
Type& provide_story(const Setup& setup, const std::string& name) {
  static constexpr tumult_story functions = [] {
    tumult_story table{sizeof(tumult_story)};
    table.outline = [](void* self, tumult_call* call, const tumult_situation* now, const tumult_outline* raw) {
      Outline out(Call(call), raw);
      return guard(call, [&] { static_cast<Type*>(self)->outline(Situation(call, now), out); });
    };
    if constexpr (requires { &Type::advance; }) {
      table.advance = [](void* self, tumult_call* call, const tumult_situation* now) {
        return guard(call, [&] { static_cast<Type*>(self)->advance(Situation(call, now)); });
      };
    }
    if constexpr (requires { &Type::restart; }) {
      table.restart = [](void* self, tumult_call* call, tumult_id director) {
        return guard(call, [&] { static_cast<Type*>(self)->restart(Call(call), Id{director}); });
      };
    }
    if constexpr (requires { &Type::repertoire; }) {
      table.repertoire = [](void* self, tumult_call* call, const tumult_outline* raw) {
        Outline out(Call(call), raw);
        return guard(call, [&] { static_cast<Type*>(self)->repertoire(out); });
      };
    }
    if constexpr (requires { &Type::mode; }) {
      table.mode = [](void* self, std::uint32_t index) { return static_cast<Type*>(self)->mode(index); };
    }
    return table;
  }();
  Type& story = make_instance<Type>(setup.keep<Setup>(setup));
  setup.provide(TUMULT_STORY_ID, name, &functions, &story);
  return story;
}

}  // namespace tumult

/// Exports a story plugin. Loading it is enough for the director to follow it.
#define TUMULT_STORY(id, Type, help) \
  TUMULT_KIND(id, help, "director", tumult::for_each_instance(setup, id, tumult::provide_story<Type>))

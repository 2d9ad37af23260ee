// A meme plugin in C++: a type with a constructor from Setup&, and either or both of
//
//   void learn(tumult::Lesson& lesson) const;
//   double score(tumult::Traits option) const;
#pragma once

#include <tumult/kinds/meme.h>

#include <tumult/kinds/kind.hpp>

namespace tumult {

using Trait = tumult_trait;
using Traits = std::span<const Trait>;

inline Traits traits_of(const tumult_choices& options, std::size_t option) {
  return {options.traits + options.starts[option], options.traits + options.starts[option + 1]};
}

/// The usual score: how well an option's memes match the profile's.
inline double match(Traits option) {
  double sum = 0;
  for (const Trait& trait : option) sum += trait.strength * trait.liking;
  return sum;
}

/// One choice to learn from.
class Lesson {
 public:
  Lesson(const tumult_choices& options, double weight, double* changes)
      : options_(options), weight_(weight), changes_(changes) {}

  /// How many options there were. The first is the one chosen; it is alone if the others are not known.
  std::size_t size() const { return options_.count; }
  Traits operator[](std::size_t option) const { return traits_of(options_, option); }
  Traits chosen() const { return (*this)[0]; }
  /// 1 for plain support, and below 0 for denial.
  double weight() const { return weight_; }
  void raise(const Trait& trait, double amount) { changes_[trait.index] += amount; }

 private:
  const tumult_choices& options_;
  double weight_;
  double* changes_;
};

template <class Type>
void provide_meme(const Setup& setup, const std::string& name) {
  auto& functions = setup.keep<tumult_meme>(tumult_meme{sizeof(tumult_meme), nullptr, nullptr});
  if constexpr (requires { &Type::learn; }) {
    functions.learn = [](void* self, tumult_call* call, const tumult_choices* options, double weight, double* changes) {
      Lesson lesson(*options, weight, changes);
      return guard(call, [&] { static_cast<const Type*>(self)->learn(lesson); });
    };
  }
  if constexpr (requires { &Type::score; }) {
    functions.score = [](void* self, tumult_call* call, const tumult_choices* options, double* scores) {
      return guard(call, [&] {
        for (std::size_t option = 0; option < options->count; ++option) {
          scores[option] = static_cast<const Type*>(self)->score(traits_of(*options, option));
        }
      });
    };
  }
  setup.provide(TUMULT_MEME_ID, name, &functions, &make_instance<Type>(setup.keep<Setup>(setup)));
}

}  // namespace tumult

/// Exports a way of learning or of scoring. Loading it is enough for `memes` to use it.
#define TUMULT_MEME(id, Type, help) \
  TUMULT_KIND(id, help, "memes", tumult::for_each_instance(setup, id, tumult::provide_meme<Type>))

// Effects from C++. List `tables` among the plugin's needs, declare the setting as "any", and compile it in connect.
#pragma once

#include <tumult/unstable/effects.h>

#include <tumult/services/expressions.hpp>

namespace tumult {

/// For compiling text that was made from `origin`, such as what follows its "=". The place of `origin` in the content
/// then keys the random numbers, as it would have done.
inline Vocabulary keyed_by(const Setup& setup, Value origin, Vocabulary names) {
  const Symbol path = setup.path_of(origin.is_list() ? origin.at(0) : origin);
  if (path != Symbol::none) names.stream_key = path;
  return names;
}

/// A compiled list of effects. It is false, and running it does nothing, if its source was absent or at fault.
class Effects {
 public:
  Effects() = default;
  Effects(const Setup& setup, Value effects, const Vocabulary& names = {}) {
    if (!effects) return;
    const auto found = setup.providers<tumult_effects>(TUMULT_EFFECTS);
    if (found.empty()) throw Error("this plugin must list `tables` among its needs");
    service_ = found.front();
    const tumult_vocabulary raw = names.raw();
    list_ = service_.functions->compile(service_.self, setup.scope(), effects.raw(), &raw);
  }

  explicit operator bool() const { return list_ != nullptr; }

  /// Says whether it went without a fault.
  bool run(const Call& call, const Batch& subjects = {}) const {
    std::uint32_t faulted = 0;
    if (list_ != nullptr) require(service_.functions->run(service_.self, call.raw(), list_, subjects.raw(), &faulted));
    return faulted == 0;
  }

 private:
  Provider<tumult_effects> service_;
  const tumult_effect_list* list_ = nullptr;
};

}  // namespace tumult

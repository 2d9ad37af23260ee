// Removing rows before a serial system ends.
#pragma once

#include <tumult/services/removals.h>

#include <tumult/setup.hpp>

namespace tumult {

class Removals {
 public:
  explicit Removals(const Setup& setup)
      : functions_(setup.providers<tumult_removals>(TUMULT_REMOVALS).at(0).functions) {}

  /// Carries out the removals asked for so far. Afterwards, find rows again by their ids.
  void now(const Call& call) const { require(functions_->remove_now(call.raw())); }

 private:
  const tumult_removals* functions_;
};

}  // namespace tumult

// The needs of agents, for C++ plugins. needs.h says what they mean.
#pragma once

#include <tumult/services/needs.h>

#include <tumult/setup.hpp>

namespace tumult {

class Needs {
 public:
  Needs() = default;
  /// In connect. It is false if the scenario has no needs. It takes on the access that `catch_up` uses; to only read
  /// needs, pass `setup.part()` and declare the columns yourself.
  explicit Needs(const Setup& setup) : needs_(setup.service<tumult_needs_service>(TUMULT_NEEDS_SERVICE)) {}
  explicit operator bool() const { return static_cast<bool>(needs_); }

  /// In order of priority.
  std::vector<tumult_need> all() const {
    std::vector<tumult_need> found;
    while (const tumult_need* need = at(static_cast<std::uint32_t>(found.size()))) found.push_back(*need);
    return found;
  }

  void catch_up(const Call& call, std::span<const Row> rows, const double* seconds) const {
    require(needs_.functions->catch_up(needs_.self, call.raw(), rows.data(), rows.size(), seconds));
  }
  void leave_sight(const Call& call, Row row) const {
    if (needs_) require(needs_.functions->leave_sight(needs_.self, call.raw(), row));
  }

 private:
  const tumult_need* at(std::uint32_t index) const {
    return needs_ ? needs_.functions->need_at(needs_.self, index) : nullptr;
  }

  Provider<tumult_needs_service> needs_;
};

}  // namespace tumult

// What agents believe, for C++ plugins. senses.h says what each function means.
#pragma once

#include <tumult/services/senses.h>

#include <tumult/setup.hpp>

namespace tumult {

class Senses {
 public:
  Senses() = default;
  /// In connect. It is false if the scenario has no senses.
  explicit Senses(const Setup& setup) : senses_(setup.service<tumult_senses_service>(TUMULT_SENSES_SERVICE)) {}
  explicit operator bool() const { return static_cast<bool>(senses_); }

  Table table() const { return Table(senses_.functions->table(senses_.self)); }

  std::vector<std::string> kinds() const {
    std::vector<std::string> names;
    while (const char* name = kind_at(static_cast<std::uint32_t>(names.size()))) names.emplace_back(name);
    return names;
  }

  std::span<const tumult_belief> recall(const Call& call, std::span<const Row> rows,
                                        std::span<const Symbol> kinds) const {
    const tumult_belief* beliefs = nullptr;
    std::uint64_t count = 0;
    require(senses_.functions->recall(senses_.self, call.raw(), rows.data(), rows.size(),
                                      reinterpret_cast<const tumult_symbol*>(kinds.data()), kinds.size(), &beliefs,
                                      &count));
    return {beliefs, count};
  }

 private:
  const char* kind_at(std::uint32_t index) const {
    return senses_ ? senses_.functions->kind_at(senses_.self, index) : nullptr;
  }

  Provider<tumult_senses_service> senses_;
};

}  // namespace tumult

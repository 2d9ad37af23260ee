// For a service that is handed a vocabulary, and compiles expressions with it.
#pragma once

#include <optional>
#include <string>
#include <tumult/services/expressions.hpp>

namespace tumult {

/// A caller's vocabulary, for as long as the caller is compiling.
inline Vocabulary borrow_vocabulary(const tumult_vocabulary* given) {
  const tumult_vocabulary raw = read_sized(given);
  Vocabulary names{.table = Table(raw.table),
                   .inputs = {raw.inputs, raw.inputs + raw.input_count},
                   .flags = raw.flags & (TUMULT_COMPILE_TIMELESS | TUMULT_COMPILE_MANY_ROWS),
                   .stream_key = Symbol{raw.stream_key}};
  if (raw.input_names != nullptr) names.input_names.assign(raw.input_names, raw.input_names + raw.input_count);
  if (raw.resolve != nullptr) {
    names.resolve = [raw](std::string_view name) {
      tumult_binding binding{};
      return raw.resolve(raw.self, std::string(name).c_str(), &binding) != 0 ? std::optional(binding) : std::nullopt;
    };
  }
  if (raw.create != nullptr) {
    names.create = [raw](std::string_view name, std::uint32_t type, std::uint32_t lanes, Table target) {
      return raw.create(raw.self, std::string(name).c_str(), type, lanes, target.raw());
    };
  }
  return names;
}

}  // namespace tumult

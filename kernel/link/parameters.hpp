// The declared parameters of one of the link's own requests, checked as a command's are.
#pragma once

#include <tumult/field.hpp>

#include "commands/dispatch.hpp"

namespace tumult::kernel {

class Parameters {
 public:
  explicit Parameters(std::vector<Field> fields)
      : schema_(*RawFields({{"", "object", "", "{}", std::move(fields)}}).data(), defaults_) {}

  /// The parameters with their defaults filled in. Throws BadParameters.
  Value check(Arena& arena, Value given) const {
    Diagnostics diagnostics;
    const Value checked = Checker(arena, diagnostics, -1).check(given, schema_, {});
    if (diagnostics.failed()) throw BadParameters(diagnostics.errors());
    return checked;
  }

 private:
  Arena defaults_;
  Schema schema_;
};

}  // namespace tumult::kernel

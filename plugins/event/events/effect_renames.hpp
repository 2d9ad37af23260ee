// Rewrites an effect that a save holds as text, so that it follows a patch's `renamed`.
#pragma once

#include <functional>
#include <tumult/setup.hpp>

namespace tumult::events {

/// The three maps of `renamed`. Any may be left out.
struct EffectRenames {
  Value tables{};
  Value columns{};
  Value names{};
  /// If it is given, the old names for which it holds are left alone.
  std::function<bool(std::string_view)> spares{};

  /// The effect as JSON. Tables and columns are renamed as words, and names in quotes or as whole values. In a text
  /// that is said, only what is in braces changes.
  std::string applied_to(Value effect) const;
};

}  // namespace tumult::events

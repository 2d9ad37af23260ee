// Lays one tree over another, for includes and settings.
#pragma once

#include "content/tree.hpp"

namespace tumult::kernel {

/// A key that a file adds, beside one of an included file that it may have meant to change.
struct NearMiss {
  Value item;
  std::string_view meant;
};

/// One or more layers, the lowest first.
/// Maps merge key by key and anything else is replaced. A typed-out null removes a key; an empty value leaves it.
Node merged(Arena& arena, std::span<const Value> layers, std::vector<NearMiss>& near_misses);

/// `root` with what is at a dotted path replaced by `value`, or removed if that is null. Numbers index lists.
Node with_setting(Arena& arena, Value root, std::string_view path, const Node& value, Diagnostics& diagnostics);

/// A copy in which every node is said to be at `place`.
Node placed(Arena& arena, Value value, Place place);

}  // namespace tumult::kernel

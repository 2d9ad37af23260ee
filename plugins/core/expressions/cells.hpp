// How each type of column becomes one of the four kinds of cell, and back.
#pragma once

#include <limits>
#include <type_traits>

#include "code.hpp"

namespace tumult::expressions {

template <class T>
inline constexpr bool is_word = std::is_enum_v<T>;

/// What a column of T lies in memory as.
template <class T>
using Raw = std::conditional_t<is_word<T>, Word, std::conditional_t<std::is_same_v<T, bool>, Flag, T>>;

/// What it is computed with.
template <class T>
using Loaded = std::conditional_t<std::is_integral_v<T> && !std::is_same_v<T, bool>, double, Raw<T>>;

constexpr CellType cell_of(std::uint32_t type) {
  if (type == TUMULT_BOOL) return CellType::flag;
  if (type == TUMULT_F32) return CellType::f32;
  return type == TUMULT_SYMBOL || type == TUMULT_ID ? CellType::word : CellType::f64;
}

constexpr ValueKind kind_of(std::uint32_t type) {
  if (type == TUMULT_BOOL) return ValueKind::flag;
  if (type == TUMULT_SYMBOL) return ValueKind::text;
  return type == TUMULT_ID ? ValueKind::id : ValueKind::number;
}

constexpr std::uint32_t type_of(ValueKind kind) {
  constexpr std::array<std::uint32_t, 4> types{TUMULT_F64, TUMULT_BOOL, TUMULT_SYMBOL, TUMULT_ID};
  return types[static_cast<std::size_t>(kind)];
}

/// A whole number is held to its type's range; NaN, which only a row that does not count can have, gives the lowest.
template <class T, class From>
Raw<T> stored(From value) {
  if constexpr (std::is_same_v<T, bool>) {
    return value != 0;
  } else if constexpr (std::is_integral_v<T> && std::is_floating_point_v<From>) {
    using Limits = std::numeric_limits<T>;
    if (!(value > static_cast<From>(Limits::min()))) return Limits::min();
    return value >= static_cast<From>(Limits::max()) ? Limits::max() : static_cast<T>(value);
  } else {
    return static_cast<Raw<T>>(value);
  }
}

template <class T>
const Raw<T>* readable(const tumult_column* column) {
  if (column->readable == nullptr && column->table->rows != 0) throw_undeclared("read", column);
  return static_cast<const Raw<T>*>(column->readable);
}

template <class T>
Raw<T>* writable(const tumult_column* column) {
  if (column->writable == nullptr && column->table->rows != 0) throw_undeclared("write", column);
  return static_cast<Raw<T>*>(column->writable);
}

}  // namespace tumult::expressions

// What the assertions that Layout.cs writes stand on.
#pragma once

#include <tumult/kinds/behaviour.h>
#include <tumult/kinds/event.h>
#include <tumult/kinds/metric.h>
#include <tumult/recording.h>
#include <tumult/services/expressions.h>
#include <tumult/services/navigation.h>

#include <array>
#include <string_view>
#include <type_traits>

/// A type's size, which is negative for floating point.
template <class T>
constexpr int shape = static_cast<int>(sizeof(T)) * (std::is_floating_point_v<T> ? -1 : 1);
template <>
inline constexpr int shape<void> = 0;

template <class Result, class... Parameters>
constexpr auto signature(Result (* /*function*/)(Parameters...)) {
  return std::array{shape<Result>, shape<Parameters>...};
}

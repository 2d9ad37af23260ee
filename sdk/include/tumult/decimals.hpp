// Reads a decimal number from text, in any locale, to the same bits on every platform.
#pragma once

#include <charconv>

#ifndef __cpp_lib_to_chars
#include <fast_float/fast_float.h>
#endif

namespace tumult {

/// std::from_chars for a float or a double, which libc++ lacks. There it needs the fast_float library's headers.
template <class Real>
std::from_chars_result read_decimal(const char* first, const char* last, Real& number) {
#ifdef __cpp_lib_to_chars
  return std::from_chars(first, last, number);
#else
  const auto [end, fault] = fast_float::from_chars(first, last, number);
  return {end, fault};
#endif
}

}  // namespace tumult

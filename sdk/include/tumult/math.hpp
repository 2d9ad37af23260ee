// Functions that give the same bits on every processor, which libm's do not. They use only the operations that
// IEEE 754 rounds exactly, as are std::sqrt, std::floor and std::fmod. Relative error is below 1e-13 for ordinary
// arguments. Compile with -ffp-contract=off, as the CMake package does.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace tumult::math {

inline constexpr double pi = 3.141592653589793;
inline constexpr double ln2 = 0.6931471805599453;
inline constexpr double infinity = std::numeric_limits<double>::infinity();

inline double exp(double x) {
  if (!(x > -708)) return x < 0 ? 0 : x;
  if (x > 709) return infinity;
  // e^x = 2^k e^r with r small; ln 2 is split so that the first product is exact.
  const double k = std::floor(x / ln2 + 0.5);
  const double r = (x - k * 0.6931471803691238) - k * 1.9082149292705877e-10;
  double sum = 1;
  for (int term = 12; term > 0; --term) sum = 1 + sum * (r * (1.0 / term));
  return sum * std::bit_cast<double>(static_cast<std::uint64_t>(k + 1023) << 52U);
}

inline double log(double x) {
  if (!(x > 0)) return x == 0 ? -infinity : std::numeric_limits<double>::quiet_NaN();
  if (x == infinity) return x;
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa < 0.7071067811865476) {
    mantissa *= 2;
    --exponent;
  }
  const double s = (mantissa - 1) / (mantissa + 1);
  double sum = 0;
  for (int power = 19; power > 0; power -= 2) sum = 1.0 / power + s * s * sum;
  return 2 * s * sum + exponent * ln2;
}

/// Small whole powers are multiplied out, so that pow(3, 2) is exactly 9.
inline double pow(double base, double power) {
  if (power != std::floor(power)) return exp(power * log(base));
  if (std::abs(power) > 1024) return (base < 0 && std::fmod(power, 2) != 0 ? -1 : 1) * exp(power * log(std::abs(base)));
  double result = 1;
  for (auto bits = static_cast<unsigned>(std::abs(power)); bits != 0; bits /= 2) {
    if (bits % 2 != 0) result *= base;
    base *= base;
  }
  return power < 0 ? 1 / result : result;
}

inline double sin(double radians) {
  const double half_turns = std::floor(radians / pi + 0.5);
  const double r = (radians - half_turns * 3.1415926534682512) - half_turns * 1.2154201013012384e-10;
  double sum = 1;
  for (int term = 20; term > 0; term -= 2) sum = 1 - sum * (r * r * (1.0 / (term * (term + 1))));
  return std::floor(half_turns / 2) * 2 == half_turns ? r * sum : -r * sum;
}

inline double cos(double radians) { return sin(radians + pi / 2); }

/// The angle from the x axis to (x, y), from -pi to pi. That of (0, 0) is 0.
inline double atan2(double y, double x) {
  if (y == 0) return x < 0 ? pi : 0;
  const bool steep = std::abs(y) > std::abs(x);
  double slope = std::abs(steep ? x / y : y / x);
  // Halving the angle twice makes the series converge quickly.
  for (int halving = 0; halving < 2; ++halving) slope /= 1 + std::sqrt(1 + slope * slope);
  double sum = 0;
  for (int power = 23; power > 0; power -= 2) sum = 1.0 / power - slope * slope * sum;
  double angle = 4 * slope * sum;
  if (steep) angle = pi / 2 - angle;
  if (x < 0) angle = pi - angle;
  return y < 0 ? -angle : angle;
}

}  // namespace tumult::math

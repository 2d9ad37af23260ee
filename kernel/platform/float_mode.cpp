#include <cfenv>

#include "platform.hpp"

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace tumult::kernel {
namespace {

#if defined(__SSE2__) || defined(_M_X64)
constexpr unsigned long default_float_mode = 0x1f80;
constexpr unsigned long sticky_flags = 0x3f;
unsigned long float_mode() { return _mm_getcsr() & ~sticky_flags; }
void set_float_mode(unsigned long mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#elif defined(__aarch64__)
constexpr unsigned long default_float_mode = 0;
unsigned long float_mode() {
  unsigned long mode = 0;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void set_float_mode(unsigned long mode) { asm volatile("msr fpcr, %0" : : "r"(mode)); }
#else
constexpr unsigned long default_float_mode = FE_TONEAREST;
unsigned long float_mode() { return std::fegetround(); }
void set_float_mode(unsigned long mode) { std::fesetround(static_cast<int>(mode)); }
#endif

}  // namespace

DefaultFloatMode::DefaultFloatMode() : saved_(float_mode()) {
  if (saved_ != default_float_mode) set_float_mode(default_float_mode);
}

DefaultFloatMode::~DefaultFloatMode() {
  if (float_mode() != saved_) set_float_mode(saved_);
}

}  // namespace tumult::kernel

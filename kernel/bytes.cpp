#include "bytes.hpp"

#include <xxhash.h>

#include <algorithm>
#include <boost/beast/core/detail/base64.hpp>
#include <boost/locale/utf.hpp>
#include <tumult/basics.hpp>

// The same hash, on the widest vectors that the processor has.
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h>
#define TUMULT_WIDE_HASH
#endif

namespace tumult::kernel {

std::uint64_t checksum(std::string_view bytes, std::uint64_t seed) {
  const std::uint64_t sum = XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
#ifdef TUMULT_WIDE_HASH
  // Debian's build leaves the upper halves of the vector registers in use. Until they are cleared, the SSE code of this
  // thread, which may be the game's, runs up to five times slower.
  if (__builtin_cpu_supports("avx")) asm volatile("vzeroupper");
#endif
  return sum;
}

std::string to_hex(std::uint64_t number) {
  std::string digits(16, '0');
  for (auto digit = digits.rbegin(); number != 0; number /= 16) *digit++ = "0123456789abcdef"[number % 16];
  return digits;
}

namespace base64 = boost::beast::detail::base64;

std::string to_base64(std::string_view bytes) {
  std::string text(base64::encoded_size(bytes.size()), '\0');
  base64::encode(text.data(), bytes.data(), bytes.size());
  return text;
}

std::string from_base64(std::string_view text) {
  std::string bytes(base64::decoded_size(text.size() + 3), '\0');
  const auto [written, read] = base64::decode(bytes.data(), text.data(), text.size());
  if (text.find_first_not_of('=', read) != std::string_view::npos) throw Error("the data is not base64");
  bytes.resize(written);
  return bytes;
}

std::size_t valid_text_length(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (auto at = text.begin(); at != text.end();) {
    const auto start = at;
    const utf::code_point point = utf::utf_traits<char>::decode(at, text.end());
    if (point == utf::illegal || point == utf::incomplete || point == 0) return start - text.begin();
  }
  return text.size();
}

}  // namespace tumult::kernel

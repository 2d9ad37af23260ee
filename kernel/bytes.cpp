#include "bytes.hpp"

#include <xxhash.h>
#include <yaml-cpp/binary.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <tumult/basics.hpp>

// The same hash, on the widest vectors that the processor has.
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h>
#endif

namespace tumult::kernel {

std::uint64_t checksum(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string to_hex(std::uint64_t number) {
  std::string digits(16, '0');
  for (auto digit = digits.rbegin(); number != 0; number /= 16) *digit++ = "0123456789abcdef"[number % 16];
  return digits;
}

std::string to_base64(std::string_view bytes) {
  return YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

std::string from_base64(std::string_view text) {
  // The decoder indexes a table by each character, and gives nothing back for one that it does not know.
  const bool printable =
      std::all_of(text.begin(), text.end(), [](char letter) { return letter > ' ' && letter <= 'z'; });
  const auto bytes = printable ? YAML::DecodeBase64(std::string(text)) : std::vector<unsigned char>();
  if (bytes.empty() && !text.empty()) throw Error("the data is not base64");
  return {bytes.begin(), bytes.end()};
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

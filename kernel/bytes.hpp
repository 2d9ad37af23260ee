// Checksums and text encodings of raw bytes.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tumult::kernel {

template <class T>
std::string_view bytes_of(std::span<T> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

/// Copies bytes, which need not be aligned, into `items`.
template <class T, class Allocator>
void assign_bytes(std::vector<T, Allocator>& items, std::string_view bytes) {
  items.resize(bytes.size() / sizeof(T));
  if (!items.empty()) std::memcpy(items.data(), bytes.data(), items.size() * sizeof(T));
}

/// Empties a buffer that will be used again. It keeps its memory, unless something unusually large has passed through.
template <class Container>
void empty_out(Container& buffer) {
  constexpr std::size_t most_kept = 8U << 20U;
  buffer.clear();
  if (buffer.capacity() * sizeof(typename Container::value_type) > most_kept) Container().swap(buffer);
}

/// XXH3, 64 bits. Chain several by passing one as the next one's seed.
std::uint64_t checksum(std::string_view bytes, std::uint64_t seed = 0);

/// Sixteen hexadecimal digits.
std::string to_hex(std::uint64_t number);

std::string to_base64(std::string_view bytes);
/// Throws if the text is not base64.
std::string from_base64(std::string_view text);

/// The length of the longest start of `text` that is UTF-8 with no zero byte.
std::size_t valid_text_length(std::string_view text);

}  // namespace tumult::kernel

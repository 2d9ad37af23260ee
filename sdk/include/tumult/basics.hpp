// Ids, symbols and the error type: the vocabulary of every other C++ header.
#pragma once

#include <tumult/types.h>

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tumult {

enum class Id : tumult_id { none = 0 };
enum class Symbol : tumult_symbol { none = 0 };
using Row = std::uint32_t;
using Tick = std::int64_t;
using Place = tumult_place;

inline constexpr Row no_row = TUMULT_NO_ROW;

/// The symbol of a text, for comparing. Use `intern` for one that is stored, so that it can be shown.
constexpr Symbol symbol(std::string_view text) {
  tumult_symbol hash = 0xcbf29ce484222325U;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3U;
  return text.empty() ? Symbol::none : Symbol{hash};
}

/// Joins texts, for messages.
template <class... Parts>
std::string join(const Parts&... parts) {
  std::string text;
  (text.append(parts), ...);
  return text;
}

/// How every message quotes a name or a text of the user's: between backticks, and cut short if it is long.
inline std::string backquoted(std::string_view text) {
  constexpr std::size_t longest = 80;
  if (text.size() <= longest) return join("`", text, "`");
  std::size_t end = longest;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xc0U) == 0x80U) --end;  // Within a UTF-8 sequence.
  return join("`", text.substr(0, end), "...`");
}

/// A copy of a struct that begins with its `size`, from a writer that may know fewer of its members, or more.
template <class Sized>
Sized read_sized(const Sized* given) {
  Sized copy{};
  std::memcpy(static_cast<void*>(&copy), given, given->size < sizeof(copy) ? given->size : sizeof(copy));
  copy.size = sizeof(copy);
  return copy;
}

/// "file:line:column", or nothing for a value that came in a command.
inline std::string where(Place place) {
  if (place.file == nullptr) return {};
  if (place.line == 0) return place.file;
  return join(place.file, ":", std::to_string(place.line), ":", std::to_string(place.column));
}

/// Thrown from a command it is a refusal; from a system, it stops the run.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  Error(Place place, std::string_view message)
      : std::runtime_error(join(where(place), place.file != nullptr ? ": " : "", message)) {}
};

}  // namespace tumult

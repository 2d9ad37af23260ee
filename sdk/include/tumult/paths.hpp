// Paths travel as UTF-8 texts with forward slashes. Windows would read such a text in its own code page, so it goes
// through these on its way to the file system and back.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tumult {

inline std::filesystem::path to_path(std::string_view text) { return std::u8string(text.begin(), text.end()); }

inline std::string to_text(const std::filesystem::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

}  // namespace tumult

#include "common/terminal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <stdexcept>

#include "common/system.hpp"

namespace tumult::tools {

std::string printable(std::string_view text) {
  std::string shown(text);
  const auto control = [](unsigned char byte) { return (byte < ' ' && byte != '\n') || byte == 0x7f; };
  std::replace_if(shown.begin(), shown.end(), control, ' ');
  return shown;
}

std::string styled(TextStyle style, std::string_view text) {
  static const bool coloured = is_terminal(stdout) && std::getenv("NO_COLOR") == nullptr;
  return coloured ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(style), printable(text)) : printable(text);
}

void print_error(std::string_view message) {
  const bool placed = message.find(": error: ") != message.npos || message.find(": warning: ") != message.npos;
  std::fflush(stdout);
  std::fputs(fmt::format("{}{}\n", placed ? "" : "tumult: ", printable(message)).c_str(), stderr);
}

void flush_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw std::runtime_error("cannot write to standard output");
}

std::string indented(std::string_view text, std::size_t spaces) {
  std::string shown(spaces, ' ');
  for (const char byte : printable(text)) shown.append(1, byte).append(byte == '\n' ? spaces : 0, ' ');
  return shown;
}

std::string shell_word(std::string_view text) {
  const auto plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || std::string_view("_-./=:,+").find(byte) != std::string_view::npos;
  };
  if (!text.empty() && std::all_of(text.begin(), text.end(), plain)) return std::string(text);
  std::string word = "'";
#ifdef _WIN32
  constexpr const char* quote = "''";
#else
  constexpr const char* quote = "'\\''";
#endif
  for (const char byte : text) byte == '\'' ? word += quote : word += byte;
  return word + "'";
}

std::string clock_text(double seconds, bool tenths) {
  const long long all_tenths = std::llround(seconds * 1000) / 100;
  const long long whole = all_tenths / 10;
  return fmt::format("{}:{:02}:{:02}{}", whole / 3600, whole / 60 % 60, whole % 60,
                     tenths ? fmt::format(".{}", all_tenths % 10) : "");
}

std::string short_number(double number) {
  return std::abs(number) >= 100 ? fmt::format("{:.0f}", number) : fmt::format("{:.3g}", number + 0.0);
}

}  // namespace tumult::tools

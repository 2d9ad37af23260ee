// Text for a person at a terminal.
#pragma once

#include <string>
#include <string_view>

namespace tumult::tools {

enum class TextStyle { plain = 0, bold = 1, dim = 2, red = 31, green = 32, yellow = 33, cyan = 36 };

/// Content's text with its control characters made harmless.
std::string printable(std::string_view text);

/// Printable text, coloured if standard output is a terminal and NO_COLOR is not set.
std::string styled(TextStyle style, std::string_view text);

/// Writes to standard error, after "tumult: " unless the message begins with its own place.
void print_error(std::string_view message);

/// Throws if anything printed so far could not be written, as on a full disk.
void flush_output();

/// Printable text, with so many spaces before each line.
std::string indented(std::string_view text, std::size_t spaces);

/// A text as one word for a POSIX shell, or on Windows for PowerShell, in quotes if it needs them.
std::string shell_word(std::string_view text);

/// Such as "1:05:30", with tenths if asked.
std::string clock_text(double seconds, bool tenths = false);

/// A number with the few digits that a reader wants.
std::string short_number(double number);

}  // namespace tumult::tools

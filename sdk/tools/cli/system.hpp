// Everything that the program asks of the operating system beyond standard C++, bar the processes of workers.hpp.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>

namespace tumult::cli {

bool is_terminal(std::FILE* stream);

/// From now on Ctrl-C, or a request to terminate, only makes `interrupted` true. A second one ends the program.
void catch_interrupts();
bool interrupted();

/// Nobody sees the file half written, even when several machines write it at once.
void replace_file(const std::filesystem::path& path, std::string_view text);

enum class Readers { owner, everyone };
/// Writes a file that must not exist yet.
void create_file(const std::string& path, std::string_view text, Readers readers);

/// Standard input, a line at a time, without waiting for longer than asked.
class InputLines {
 public:
  /// Gives the next whole line, if one comes in time. Past `longest` bytes it gives "..." in that line's place.
  bool next(std::string& line, int wait_milliseconds);
  bool closed() const { return closed_ && buffer_.size() == start_; }

  static constexpr std::size_t longest = std::size_t{1} << 30U;

 private:
  bool take(std::string& line);

  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t searched_ = 0;
  bool overlong_ = false;
  bool closed_ = false;
};

}  // namespace tumult::cli

// Everything that the program asks of the operating system beyond standard C++ and Boost.
#pragma once

#include <cstdio>
#include <string>

namespace tumult::tools {

bool is_terminal(std::FILE* stream);

/// From now on Ctrl-C, a request to terminate or a closed terminal only makes `interrupted` true. A second Ctrl-C ends
/// the program.
void catch_interrupts();
bool interrupted();

/// Gives a stream to standard output, and sends whatever else is printed there to standard error.
std::FILE* take_standard_output();
/// From now on, writing to a process that has ended is an error, and does not end this one.
void ignore_broken_pipes();
/// Why a process ended, from its native exit status.
std::string describe_exit(int status);
/// The cores that this process may use, if it shares the machine with `neighbours` - 1 others like it.
unsigned usable_cores(unsigned neighbours = 1);

/// A folder that only this user can enter, for as long as this lives.
class PrivateFolder {
 public:
  PrivateFolder();
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;
  ~PrivateFolder();

  /// An address in it for a world to listen at.
  std::string endpoint() const { return "ipc://" + path_ + "/link"; }

 private:
  std::string path_;
};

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

}  // namespace tumult::tools

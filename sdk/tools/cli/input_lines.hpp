#pragma once

#include <string>

namespace tumult::tools {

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

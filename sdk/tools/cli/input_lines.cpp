#include "cli/input_lines.hpp"

#include <utility>

#include "common/system.hpp"

namespace tumult::tools {

bool InputLines::take(std::string& line) {
  const std::size_t end = buffer_.find('\n', searched_);
  if (end == std::string::npos) {
    buffer_.erase(0, std::exchange(start_, 0));
    if (buffer_.size() > longest) {
      overlong_ = true;
      buffer_.clear();
    }
    searched_ = buffer_.size();
    return false;
  }
  std::exchange(overlong_, false) ? line.assign("...") : line.assign(buffer_, start_, end - start_);
  searched_ = start_ = end + 1;
  return true;
}

bool InputLines::next(std::string& line, int wait_milliseconds) {
  while (!take(line)) {
    const std::optional<std::string_view> bytes = closed_ ? std::nullopt : read_input(wait_milliseconds);
    if (!bytes) return false;
    buffer_ += *bytes;
    closed_ = bytes->empty();
    if (closed_ && !buffer_.empty()) buffer_ += '\n';
  }
  return true;
}

}  // namespace tumult::tools

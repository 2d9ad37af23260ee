#include "system.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <utility>

namespace tumult::cli {
namespace {

std::atomic<bool> interrupt_seen = false;

}  // namespace

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupt_seen = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

bool interrupted() { return interrupt_seen; }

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
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (closed_ || poll(&input, 1, wait_milliseconds) <= 0) return false;
    std::array<char, 65536> block;
    const ssize_t count = read(STDIN_FILENO, block.data(), block.size());
    if (count > 0) buffer_.append(block.data(), count);
    closed_ = count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
    if (closed_ && !buffer_.empty()) buffer_ += '\n';
  }
  return true;
}

}  // namespace tumult::cli

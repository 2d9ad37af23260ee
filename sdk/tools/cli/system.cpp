#include "cli/system.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>
#include <random>
#include <system_error>
#include <tumult/basics.hpp>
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

void replace_file(const std::filesystem::path& path, std::string_view text) {
  const std::filesystem::path beside = join(path.string(), ".", std::to_string(std::random_device()()), ".part");
  std::ofstream file(beside, std::ios::binary);
  file << text;
  file.close();
  std::error_code error(file ? 0 : errno, std::generic_category());
  if (!error) std::filesystem::rename(beside, path, error);
  if (!error) return;
  std::error_code ignored;
  std::filesystem::remove(beside, ignored);
  throw std::system_error(error, join("cannot write ", path.string()));
}

void create_file(const std::string& path, std::string_view text, Readers readers) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, readers == Readers::owner ? 0600 : 0644);
  const bool written = file >= 0 && write(file, text.data(), text.size()) == std::ssize(text);
  if (file < 0 || close(file) != 0 || !written) {
    throw Error(join("cannot write ", path, ": ", std::generic_category().message(errno)));
  }
}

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

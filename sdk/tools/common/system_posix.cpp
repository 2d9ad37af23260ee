// The POSIX side of system.hpp.
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <system_error>
#include <thread>
#include <tumult/basics.hpp>

#include "common/system.hpp"

namespace tumult::tools {
namespace {

std::atomic<bool> interrupt_seen = false;

}  // namespace

void prepare_terminal() {}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupt_seen = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // A closing terminal may send this one twice, and under nohup it stays ignored.
  struct sigaction before {};
  action.sa_flags = SA_RESTART;
  if (sigaction(SIGHUP, nullptr, &before) == 0 && before.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
}

bool interrupted() { return interrupt_seen; }

std::FILE* take_standard_output() {
  std::FILE* const taken = fdopen(dup(STDOUT_FILENO), "wb");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return taken;
}

void ignore_broken_pipes() { std::signal(SIGPIPE, SIG_IGN); }

std::string describe_exit(int status) {
  if (WIFSIGNALED(status)) return join("it crashed: ", strsignal(WTERMSIG(status)));
  return "it exited with status " + std::to_string(WEXITSTATUS(status));
}

unsigned usable_cores(unsigned neighbours) {
  unsigned cores = std::thread::hardware_concurrency() / std::max(neighbours, 1U);
#ifdef __linux__
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof(allowed), &allowed) == 0) {
    cores = std::min(cores, static_cast<unsigned>(CPU_COUNT(&allowed)));
  }
#endif
  return std::max(cores, 1U);
}

void create_file(const std::string& path, std::string_view text, Readers readers) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, readers == Readers::owner ? 0600 : 0644);
  const bool written = file >= 0 && write(file, text.data(), text.size()) == std::ssize(text);
  if (file < 0 || close(file) != 0 || !written) {
    throw Error(join("cannot write ", path, ": ", std::generic_category().message(errno)));
  }
}

std::optional<std::string_view> read_input(int wait_milliseconds) {
  static std::array<char, 65536> block;
  pollfd input{STDIN_FILENO, POLLIN, 0};
  if (poll(&input, 1, wait_milliseconds) <= 0) return std::nullopt;
  const ssize_t count = read(STDIN_FILENO, block.data(), block.size());
  if (count < 0 && (errno == EINTR || errno == EAGAIN)) return std::nullopt;
  return std::string_view(block.data(), std::max<ssize_t>(count, 0));
}

}  // namespace tumult::tools

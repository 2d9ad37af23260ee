// The Windows side of system.hpp. The program's manifest makes every narrow text UTF-8.
#include <fcntl.h>
#include <fmt/core.h>
#include <io.h>
#include <windows.h>
// This one needs windows.h before it.
#include <sddl.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <system_error>
#include <thread>
#include <tumult/basics.hpp>

#include "common/system.hpp"

namespace tumult::tools {
namespace {

std::atomic<bool> interrupt_seen = false;

BOOL WINAPI note_interrupt(DWORD event) {
  if (interrupt_seen.exchange(true)) return FALSE;
  // When its window closes, a program ends as soon as this returns. Windows allows five seconds, in which to save.
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
  return TRUE;
}

/// Windows cannot wait on a pipe for a limited time, so a thread reads each block when it is asked to.
class InputReader {
 public:
  InputReader() {
    std::thread([this] { read_when_asked(); }).detach();
  }

  std::optional<std::string_view> read(int wait_milliseconds) {
    std::unique_lock lock(mutex_);
    if (state_ == State::idle) state_ = State::reading;
    changed_.notify_all();
    const auto has_read = [this] { return state_ == State::ready; };
    if (!changed_.wait_for(lock, std::chrono::milliseconds(wait_milliseconds), has_read)) return std::nullopt;
    state_ = State::idle;
    return std::string_view(block_.data(), count_);
  }

 private:
  enum class State { idle, reading, ready };

  [[noreturn]] void read_when_asked() {
    for (std::unique_lock lock(mutex_);; changed_.notify_all()) {
      changed_.wait(lock, [this] { return state_ == State::reading; });
      lock.unlock();
      const auto size = static_cast<DWORD>(block_.size());
      if (ReadFile(GetStdHandle(STD_INPUT_HANDLE), block_.data(), size, &count_, nullptr) == 0) count_ = 0;
      lock.lock();
      state_ = State::ready;
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  State state_ = State::idle;
  std::array<char, 65536> block_{};
  DWORD count_ = 0;
};

/// As a security descriptor's text, which is invalid if the user is not known. "The owner" would not do: Wine takes
/// that for nobody.
std::string rights_of_this_user() {
  alignas(TOKEN_USER) std::array<char, sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE> user{};
  HANDLE token = nullptr;
  DWORD size = 0;
  char* id = nullptr;
  if (OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) != 0) {
    if (GetTokenInformation(token, TokenUser, user.data(), static_cast<DWORD>(user.size()), &size) != 0)
      ConvertSidToStringSidA(reinterpret_cast<TOKEN_USER*>(user.data())->User.Sid, &id);
    CloseHandle(token);
  }
  std::string rights = join("D:P(A;;FA;;;", id != nullptr ? id : "", ")");
  LocalFree(id);
  return rights;
}

}  // namespace

void prepare_terminal() {
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  std::setvbuf(stderr, nullptr, _IONBF, 0);
  for (const DWORD stream : {STD_OUTPUT_HANDLE, STD_ERROR_HANDLE}) {
    if (DWORD mode = 0; GetConsoleMode(GetStdHandle(stream), &mode) != 0) {
      SetConsoleMode(GetStdHandle(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
  }
  // The console outlives the program, and so gets its code page back.
  static const UINT code_page = GetConsoleOutputCP();
  if (code_page == CP_UTF8 || SetConsoleOutputCP(CP_UTF8) == 0) return;
  std::atexit([] {
    std::fflush(nullptr);
    SetConsoleOutputCP(code_page);
  });
}

bool is_terminal(std::FILE* stream) {
  DWORD mode = 0;
  return GetConsoleMode(reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))), &mode) != 0;
}

void catch_interrupts() { [[maybe_unused]] static const BOOL caught = SetConsoleCtrlHandler(note_interrupt, TRUE); }

bool interrupted() { return interrupt_seen; }

std::FILE* take_standard_output() {
  std::FILE* const taken = _fdopen(_dup(_fileno(stdout)), "wb");
  _dup2(_fileno(stderr), _fileno(stdout));
  return taken;
}

void ignore_broken_pipes() {}

std::string describe_exit(int status) {
  if (status < 0) return fmt::format("it crashed: exception {:#x}", static_cast<unsigned>(status));
  return "it exited with status " + std::to_string(status);
}

unsigned usable_cores(unsigned neighbours) {
  return std::max(std::thread::hardware_concurrency() / std::max(neighbours, 1U), 1U);
}

void create_file(const std::string& path, std::string_view text, Readers readers) {
  SECURITY_ATTRIBUTES rights{sizeof(rights), nullptr, FALSE};
  const bool guarded = readers == Readers::everyone ||
                       ConvertStringSecurityDescriptorToSecurityDescriptorA(
                           rights_of_this_user().c_str(), SDDL_REVISION_1, &rights.lpSecurityDescriptor, nullptr) != 0;
  HANDLE file = guarded
                    ? CreateFileA(path.c_str(), GENERIC_WRITE, 0, &rights, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr)
                    : INVALID_HANDLE_VALUE;
  DWORD count = 0;
  const bool written = file != INVALID_HANDLE_VALUE &&
                       WriteFile(file, text.data(), static_cast<DWORD>(text.size()), &count, nullptr) != 0;
  const auto cause = static_cast<int>(GetLastError());
  if (file != INVALID_HANDLE_VALUE) CloseHandle(file);
  LocalFree(rights.lpSecurityDescriptor);
  if (!written) throw Error(join("cannot write ", path, ": ", std::system_category().message(cause)));
}

std::optional<std::string_view> read_input(int wait_milliseconds) {
  static InputReader& reader = *new InputReader;  // Its thread may still be waiting when the program ends.
  return reader.read(wait_milliseconds);
}

}  // namespace tumult::tools

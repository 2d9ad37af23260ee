// The Windows side of platform.hpp.
#include <windows.h>

#include <algorithm>
#include <random>
#include <system_error>
#include <tumult/basics.hpp>
#include <tumult/paths.hpp>

#include "platform.hpp"

namespace tumult::kernel {
namespace {

bool write_all(HANDLE file, std::string_view bytes) {
  constexpr std::size_t most_at_once = 1U << 30U;
  for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
    const auto count = static_cast<DWORD>(std::min(bytes.size(), most_at_once));
    if (WriteFile(file, bytes.data(), count, &written, nullptr) == 0) return false;
  }
  return true;
}

/// Windows will not replace a file that is open, and virus scanners open each new file for a moment.
bool move_over(const std::filesystem::path& from, const std::filesystem::path& to) {
  constexpr int tries = 20;
  for (int tried = 1;; ++tried) {
    if (MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0) return true;
    const DWORD cause = GetLastError();
    if (tried == tries || (cause != ERROR_ACCESS_DENIED && cause != ERROR_SHARING_VIOLATION)) return false;
    Sleep(25);
  }
}

[[noreturn]] void throw_cannot_write(const std::string& path, DWORD cause) {
  throw Error(join("cannot write ", path, ": ", std::system_category().message(static_cast<int>(cause))));
}

}  // namespace

// Large pages need a privilege that players do not have.
void prefer_large_pages(void* /*memory*/, std::size_t /*size*/) {}

void replace_file(const std::string& path, std::string_view bytes) {
  const auto target = std::filesystem::weakly_canonical(std::filesystem::absolute(to_path(path)));
  if (std::filesystem::exists(target) && !std::filesystem::is_regular_file(target)) {
    throw Error(join("cannot write ", path, ": it is not an ordinary file"));
  }

  const auto beside = std::filesystem::path(target).concat(join(".", std::to_string(std::random_device()()), ".part"));
  HANDLE file = CreateFileW(beside.c_str(), GENERIC_WRITE, 0, nullptr, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file == INVALID_HANDLE_VALUE) throw_cannot_write(path, GetLastError());
  DWORD cause = write_all(file, bytes) && FlushFileBuffers(file) != 0 ? 0 : GetLastError();
  if (CloseHandle(file) == 0 && cause == 0) cause = GetLastError();
  if (cause == 0 && !move_over(beside, target)) cause = GetLastError();
  if (cause != 0) {
    DeleteFileW(beside.c_str());
    throw_cannot_write(path, cause);
  }
}

// Each user has a temporary folder of their own, whose rights a new folder inherits.
std::string make_private_folder() {
  for (std::random_device entropy;;) {
    const auto folder = std::filesystem::temp_directory_path() / ("tumult-" + std::to_string(entropy()));
    if (std::filesystem::create_directory(folder)) return to_text(folder);
  }
}

std::string environment_variable(const char* name) {
  const std::filesystem::path wide_name = name;
  std::wstring value(GetEnvironmentVariableW(wide_name.c_str(), nullptr, 0), L'\0');
  value.resize(GetEnvironmentVariableW(wide_name.c_str(), value.data(), static_cast<DWORD>(value.size())));
  const std::u8string text = std::filesystem::path(value).u8string();
  return {text.begin(), text.end()};
}

std::string home_folder() { return environment_variable("USERPROFILE"); }

}  // namespace tumult::kernel

// The POSIX side of platform.hpp.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <tumult/basics.hpp>

#include "platform.hpp"

namespace tumult::kernel {
namespace {

bool write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

[[noreturn]] void throw_cannot_write(const std::string& path, int cause) {
  throw Error(join("cannot write ", path, ": ", std::generic_category().message(cause)));
}

}  // namespace

void prefer_large_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
  // The range takes in the whole of its first page, so that columns that lie side by side can share a large one.
  const std::size_t into_page = reinterpret_cast<std::uintptr_t>(memory) % sysconf(_SC_PAGESIZE);
  madvise(static_cast<char*>(memory) - into_page, into_page + size, MADV_HUGEPAGE);
#endif
}

void replace_file(const std::string& path, std::string_view bytes) {
  // Through a symbolic link, it is the file linked to that is replaced.
  const auto target = std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  struct stat old {};
  const bool existed = stat(target.c_str(), &old) == 0;
  if (existed && !S_ISREG(old.st_mode)) throw Error(join("cannot write ", path, ": it is not an ordinary file"));

  const std::string beside = join(target.string(), ".", std::to_string(std::random_device()()), ".part");
  const int file = open(beside.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) throw_cannot_write(path, errno);
  if (existed) fchmod(file, old.st_mode & 0777U);
  int cause = write_all(file, bytes) && fsync(file) == 0 ? 0 : errno;
  if (close(file) != 0 && cause == 0) cause = errno;
  if (cause == 0 && rename(beside.c_str(), target.c_str()) != 0) cause = errno;
  if (cause != 0) {
    unlink(beside.c_str());
    throw_cannot_write(path, cause);
  }
  if (const int folder = open(target.parent_path().c_str(), O_RDONLY | O_CLOEXEC); folder >= 0) {
    fsync(folder);
    close(folder);
  }
}

std::string make_private_folder() {
  std::string folder = (std::filesystem::temp_directory_path() / "tumult-XXXXXX").string();
  if (mkdtemp(folder.data()) == nullptr) throw_cannot_write(folder, errno);
  return folder;
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string home_folder() { return environment_variable("HOME"); }

}  // namespace tumult::kernel

// Everything that asks the operating system or the processor for something that standard C++ cannot.
#pragma once

#include <string>
#include <string_view>

namespace tumult::kernel {

/// Sets the default floating-point mode for as long as it lives. A game's threads often flush tiny numbers to zero,
/// and loading a library built with fast-math turns that on; either would change a run.
class DefaultFloatMode {
 public:
  DefaultFloatMode();
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;
  ~DefaultFloatMode();

 private:
  unsigned long saved_;
};

/// Asks for memory to be given large pages, where there are any. Reads at random in a large table then spend much less
/// time on finding their page.
void prefer_large_pages(void* memory, std::size_t size);

/// Writes beside `path`, syncs and renames, so that a kill or a full disk leaves the old file whole.
void replace_file(const std::string& path, std::string_view bytes);

/// Makes an empty folder that only this user can enter.
std::string make_private_folder();

/// Each is UTF-8, and empty if it is not set.
std::string environment_variable(const char* name);
std::string home_folder();

}  // namespace tumult::kernel

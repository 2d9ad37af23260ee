// Keeps a mistyped path from costing someone a file of theirs.
#pragma once

#include <fstream>
#include <functional>
#include <tumult/basics.hpp>
#include <tumult/paths.hpp>

namespace tumult {

/// Throws if `path` is a folder, lies in none, or is a file that is neither empty nor of this `kind`, which
/// `is_of_kind` tells from its first bytes. A device or a pipe holds nobody's work, and so passes.
inline void require_replaceable(const std::string& path, std::string_view kind,
                                const std::function<bool(std::string_view start)>& is_of_kind) {
  const auto refusal = [&path](std::string_view cause) { return Error(join("cannot write ", path, ": ", cause)); };
  const std::filesystem::path file = to_path(path);
  std::error_code unknown;  // Whatever hides a file also stops the write, which then gives the cause.
  const std::filesystem::path folder = std::filesystem::absolute(file, unknown).parent_path();
  if (std::filesystem::is_directory(file, unknown)) throw refusal("it is a folder");
  if (const auto found = std::filesystem::status(folder, unknown);
      path.empty() || (std::filesystem::status_known(found) && !std::filesystem::is_directory(found))) {
    throw refusal("its folder does not exist");
  }
  if (!std::filesystem::is_regular_file(file, unknown) || std::filesystem::file_size(file, unknown) == 0) return;
  std::string start(std::size_t{1} << 16U, '\0');
  start.resize(std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  if (!is_of_kind(start))
    throw refusal(join("it holds something that is not ", kind, "; remove it, or choose another name"));
}

}  // namespace tumult

// Reading and writing whole files. Each function throws if it cannot, and names the file.
#pragma once

#include <fstream>
#include <functional>
#include <sstream>
#include <tumult/host.hpp>
#include <tumult/paths.hpp>

namespace tumult::tools {

inline std::string read_whole_file(const std::string& path) {
  const std::ifstream file(to_path(path), std::ios::binary);
  if (!file || std::filesystem::is_directory(to_path(path))) throw Error("cannot read " + path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

/// Throws unless `path` is free, or is an empty file, or is a `kind` of ours: one whose first bytes `is_ours` accepts.
/// Any other file is someone's work. Calling this first also finds a mistyped path before a long run, not after it.
inline void require_replaceable(const std::string& path, std::string_view kind,
                                const std::function<bool(std::string_view start)>& is_ours) {
  if (std::filesystem::is_directory(to_path(path))) throw Error(join("cannot write ", path, ": it is a folder"));
  if (path.empty() || !std::filesystem::is_directory(std::filesystem::absolute(to_path(path)).parent_path())) {
    throw Error(join("cannot write ", path, ": its folder does not exist"));
  }
  if (!std::filesystem::exists(to_path(path))) return;
  if (std::filesystem::is_regular_file(to_path(path))) {
    std::string start(std::size_t{1} << 16U, '\0');
    start.resize(std::ifstream(to_path(path), std::ios::binary).read(start.data(), std::ssize(start)).gcount());
    if (std::filesystem::file_size(to_path(path)) == 0 || is_ours(start)) return;
  }
  throw Error(join(path, " exists and is not ", kind, " that Tumult wrote; choose another name"));
}

/// Nobody sees the file half written, even when several machines write it at once.
inline void write_whole_file(const std::string& path, std::string_view bytes) {
  if (tumult_replace_file(path.c_str(), bytes.data(), bytes.size()) != TUMULT_OK) {
    throw std::runtime_error(tumult_error());
  }
}

}  // namespace tumult::tools

// Reading and writing whole files. Each function throws if it cannot, and names the file.
#pragma once

#include <fstream>
#include <functional>
#include <sstream>
#include <tumult/host.hpp>
#include <tumult/paths.hpp>
#include <tumult/replaceable.hpp>

namespace tumult::tools {

inline std::string read_whole_file(const std::string& path) {
  const std::ifstream file(to_path(path), std::ios::binary);
  if (!file || std::filesystem::is_directory(to_path(path))) throw Error("cannot read " + path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

/// Throws unless `write_whole_file` can and may write a file of this kind at `path`. Calling this first finds a
/// mistyped path before a long run, not after it.
inline void require_room_for(const std::string& path, std::string_view kind,
                             const std::function<bool(std::string_view start)>& is_of_kind) {
  require_replaceable(path, kind, is_of_kind);
  if (std::filesystem::is_other(to_path(path)))
    throw Error(join("cannot write ", path, ": it is not an ordinary file"));
}

/// Nobody sees the file half written, even when several machines write it at once.
inline void write_whole_file(const std::string& path, std::string_view bytes) {
  if (tumult_replace_file(path.c_str(), bytes.data(), bytes.size()) != TUMULT_OK) {
    throw std::runtime_error(tumult_error());
  }
}

}  // namespace tumult::tools

// Reading and writing whole files. Each function throws if it cannot, and names the file.
#pragma once

#include <filesystem>
#include <fstream>
#include <sstream>
#include <tumult/host.hpp>

namespace tumult::tools {

inline std::string read_whole_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file || std::filesystem::is_directory(path)) throw Error("cannot read " + path.string());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

/// Nobody sees the file half written, even when several machines write it at once.
inline void write_whole_file(const std::filesystem::path& path, std::string_view bytes) {
  if (tumult_replace_file(path.string().c_str(), bytes.data(), bytes.size()) != TUMULT_OK) {
    throw std::runtime_error(tumult_error());
  }
}

}  // namespace tumult::tools

// A temporary folder for a test's files.
#pragma once

#include <fstream>
#include <iterator>
#include <random>
#include <string>
#include <tumult/paths.hpp>

namespace support {

class Scratch {
 public:
  Scratch() {
    std::random_device entropy;
    do {
      folder_ = tumult::to_text(std::filesystem::temp_directory_path() / ("tumult-" + std::to_string(entropy())));
    } while (!std::filesystem::create_directory(tumult::to_path(folder_)));
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(tumult::to_path(folder_), ignored);
  }

  std::string path(const std::string& name = "") const { return folder_ + "/" + name; }

  /// Writes a file, and any folders above it, and returns its path.
  std::string write(const std::string& name, std::string_view bytes) const {
    std::filesystem::create_directories(tumult::to_path(path(name)).parent_path());
    std::ofstream(tumult::to_path(path(name)), std::ios::binary) << bytes;
    return path(name);
  }

  std::string read(const std::string& name) const {
    std::ifstream file(tumult::to_path(path(name)), std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

 private:
  std::string folder_;
};

}  // namespace support

// Content that lies in memory, as in a game's archive.
#pragma once

#include <tumult/host.h>

#include <map>
#include <string>

namespace support {

struct Archive {
  static const void* read(void* self, const char* path, std::uint64_t* length) {
    const auto& files = static_cast<Archive*>(self)->files;
    const auto found = files.find(path);
    if (found == files.end()) return nullptr;
    *length = found->second.size();
    return found->second.data();
  }
  static void list(void* self, const char* folder, void (*found)(void* list, const char* path), void* list) {
    for (const auto& file : static_cast<Archive*>(self)->files) {
      if (file.first.starts_with(folder)) found(list, file.first.c_str());
    }
  }

  std::map<std::string, std::string> files;
  tumult_files source{sizeof(tumult_files), this, read, list};
};

}  // namespace support

// Where tests and benchmarks find what was built for them.
#pragma once

#include <tumult/host.h>

#include <string>

namespace support {

/// A path inside the build tree, such as "bin/tumult".
inline std::string built(const std::string& path) { return std::string(tumult_data_folder()) + "/../../" + path; }

#ifdef _WIN32
inline std::string plugin_file(const std::string& id) { return id + ".dll"; }
#else
inline std::string plugin_file(const std::string& id) { return id + ".so"; }
#endif

inline std::string test_plugins() { return built("lib/test-plugins"); }

}  // namespace support

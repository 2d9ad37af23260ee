// Replays a recording with none of the game's own plugins.
#pragma once

#include <tumult/recording.h>

#include <tumult/host.hpp>

namespace support {

/// The report, as JSON.
inline std::string replayed(const std::string& path, const tumult::Options& options = {}) {
  const char* json = nullptr;
  options.pass_to([&](const tumult_options* raw) { return tumult_replay(path.c_str(), raw, &json); });
  return json;
}

}  // namespace support

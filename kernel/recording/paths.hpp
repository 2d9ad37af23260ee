// A recording is passed from one machine to another, so its paths must mean something there, and give away no home
// folder. What we ship is under "tumult:". Anything else is given from the recording's folder, or from "~/" if the way
// there would lead into the home folder.
#pragma once

#include "world.hpp"

namespace tumult::kernel {

class PortablePaths {
 public:
  PortablePaths(const World& world, const std::string& recording);

  /// A line of JSON with each of the world's own paths respelled, wherever it stands. It lasts until the next call.
  std::string_view portable(std::string_view line);

 private:
  std::vector<std::pair<std::string, std::string>> respellings_;  // As in JSON, the longest first.
  std::string line_;
};

/// Where a recording's scenario is on this machine.
std::string recorded_path(std::string_view portable, const std::string& recording);

}  // namespace tumult::kernel

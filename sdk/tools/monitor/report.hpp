// Turns a recording into the monitor's page, as one file.
#pragma once

#include <tumult/host.hpp>

#include "common/arguments.hpp"

namespace tumult::tools {

/// The --report of a run. Without --record it keeps a recording of its own beside the report, until the end.
class RunReport {
 public:
  RunReport(const Arguments& arguments, const World& world);
  RunReport(const RunReport&) = delete;
  RunReport& operator=(const RunReport&) = delete;
  ~RunReport();

  /// Call once the recording has stopped.
  void write() const;

 private:
  tumult_world* world_;
  std::string page_;
  std::string recording_;
  bool temporary_;
};

}  // namespace tumult::tools

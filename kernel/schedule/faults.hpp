// Tells of content's faults. A mistake that recurs for every row in every tick must not flood the host, so each place
// is told of at its first fault, its tenth, its hundredth and so on. The counts are not state.
#pragma once

#include <tumult/setup.hpp>

#include "schedule/outbox.hpp"

namespace tumult::kernel {

class Faults {
 public:
  /// Declares the topic `fault` and the command `faults`.
  void declare(const Setup& setup, const Records& records);
  /// Turns the outbox's faults into its records.
  void tell(Outbox& outbox);

 private:
  struct Tally {
    std::string latest;
    std::uint64_t count = 0;
    std::uint64_t next_told = 1;
  };

  const TopicStore* topic_ = nullptr;
  std::map<std::string, Tally> by_place_;
};

}  // namespace tumult::kernel

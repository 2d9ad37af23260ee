// Spreads independent jobs over processes, so that one that crashes or hangs takes no other with it.
#pragma once

#include <functional>
#include <string>

namespace tumult::cli {

struct Workers {
  unsigned count = 1;
  double patience = 0;  ///< Seconds of real time after which a job is given up; 0 waits for ever.
};

/// What a job returned, or else why it did not.
struct Answer {
  std::string text;
  bool failed = false;
};

/// Runs `job(index)` in a worker for each index below `jobs`, and `finished` here as each one ends, in any order.
/// Workers are copies of this process, which must have started no threads.
void share_out(const Workers& workers, std::size_t jobs, const std::function<std::string(std::size_t)>& job,
               const std::function<void(std::size_t, const Answer&)>& finished);

/// The cores that this process may use, if it shares the machine with `neighbours` - 1 others like it.
unsigned usable_cores(unsigned neighbours = 1);

}  // namespace tumult::cli

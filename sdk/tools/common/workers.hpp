// Spreads independent jobs over processes, so that one that crashes or hangs takes no other with it.
//
// A worker is this program again, as `tumult worker`, which is sent the same command line. It asks the subcommand's
// `make_job` for the job, and runs it for each number that it is sent.
#pragma once

#include "common/arguments.hpp"

namespace tumult::tools {

struct PoolOptions {
  unsigned workers = 1;
  double timeout = 0;  ///< Seconds of real time after which a job is given up; 0 waits for ever.
};

/// What a job returned, or else why it did not.
struct JobAnswer {
  std::string text;
  bool failed = false;
};

/// Runs each of `jobs` in a worker, and `finished` here as each one ends, in any order. An interrupt ends every
/// worker, and is thrown.
void run_jobs(const Arguments& arguments, const WorkerInput& input, const PoolOptions& pool,
              const std::vector<std::size_t>& jobs, const std::function<void(std::size_t, const JobAnswer&)>& finished);

/// What a worker is sent first: the words of the command line.
std::vector<std::string> receive_texts();

/// The worker's side. It ends when its standard input does, as when its parent has gone.
ExitStatus serve_jobs(const Subcommand& subcommand, const Arguments& arguments);

}  // namespace tumult::tools

#include "batch.hpp"

namespace tumult::cli {

std::vector<Option> batch_options() {
  return {{"until", "TIME", "Stop each run here (default: the scenario's duration)"},
          {"jobs", "N", "Make this many runs at once (default: one for each core)"},
          {"timeout", "TIME", "Fail a run that takes longer than this in real time (default: none)"}};
}

Workers workers_of(const Arguments& arguments, unsigned neighbours) {
  constexpr std::uint64_t most_jobs = 1000;
  return {static_cast<unsigned>(arguments.whole("jobs", usable_cores(neighbours), 1, most_jobs)),
          arguments.has("timeout") ? static_cast<double>(arguments.microseconds("timeout")) / 1e6 : 0};
}

}  // namespace tumult::cli

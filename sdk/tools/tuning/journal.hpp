// Finished runs on disk, a line each, so that a killed sweep resumes and several machines can share one.
#pragma once

#include <filesystem>
#include <optional>

#include "tuning/result.hpp"

namespace tumult::tools {

/// By run number; empty where a run has not been made.
using RunResults = std::vector<std::optional<RunResult>>;

class RunJournal {
 public:
  /// Each rank appends to a file of its own, since appends to a shared one can be lost on a network folder.
  RunJournal(const SweepPlan& plan, std::filesystem::path folder, unsigned rank);

  void add(std::size_t run, std::string_view result);
  /// What every rank has finished of this plan. A line that was cut short, or is of other content, is passed over.
  RunResults read() const;

 private:
  const SweepPlan& plan_;
  std::filesystem::path folder_;
  std::filesystem::path path_;
};

}  // namespace tumult::tools

// Finished runs on disk, a line each, so that a killed sweep resumes and several machines can share one.
#pragma once

#include <filesystem>
#include <optional>

#include "result.hpp"

namespace tumult::cli {

/// By run number; empty where a run has not been made.
using Results = std::vector<std::optional<Result>>;

class Journal {
 public:
  /// Each rank appends to a file of its own, since appends to a shared one can be lost on a network folder.
  Journal(const Plan& plan, std::filesystem::path folder, unsigned rank);

  void add(std::size_t run, std::string_view result);
  /// What every rank has finished of this plan. A line that was cut short, or is of other content, is passed over.
  Results read() const;

 private:
  const Plan& plan_;
  std::filesystem::path folder_;
  std::filesystem::path path_;
};

}  // namespace tumult::cli

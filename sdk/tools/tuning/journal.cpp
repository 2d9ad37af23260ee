// A line is `FINGERPRINT SEED RESULT`, where the result is JSON.
#include "tuning/journal.hpp"

#include <fstream>
#include <tumult/paths.hpp>
#include <unordered_map>

#include "common/files.hpp"

namespace tumult::tools {
namespace {

std::string journal_key(const SweepPlan& plan, std::size_t run) {
  return join(plan.variation_of(run).fingerprint, " ", std::to_string(plan.seed_of(run)), " ");
}

/// Closing the file is what shows its new lines to other machines.
void append_to(const std::filesystem::path& path, const std::string& text) {
  std::ofstream file(path, std::ios::binary | std::ios::app);
  file << text;
  file.close();
  if (!file) throw std::system_error(errno, std::generic_category(), join("cannot write ", to_text(path)));
}

}  // namespace

RunJournal::RunJournal(const SweepPlan& plan, std::filesystem::path folder, unsigned rank)
    : plan_(plan), folder_(std::move(folder)), path_(folder_ / join(std::to_string(rank), ".txt")) {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error) throw std::system_error(error, join("cannot make the folder ", to_text(folder_)));
  require_room_for(to_text(path_), "a list of finished runs",
                   [](std::string_view start) { return start.starts_with('\n'); });
  append_to(path_, "\n");  // Ends any line that a kill cut short.
}

void RunJournal::add(std::size_t run, std::string_view result) {
  append_to(path_, join(journal_key(plan_, run), result, "\n"));
}

RunResults RunJournal::read() const {
  std::unordered_map<std::string, std::size_t> run_of;
  for (std::size_t run = 0; run < plan_.runs(); ++run) run_of.emplace(journal_key(plan_, run), run);
  RunResults results(plan_.runs());
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    std::ifstream file(entry.path(), std::ios::binary);
    for (std::string line; std::getline(file, line);) {
      const std::size_t start = line.find('{');
      const auto found = run_of.find(line.substr(0, start));
      if (start == std::string::npos || found == run_of.end()) continue;
      std::optional<RunResult>& result = results[found->second];
      if (result && result->failure.empty()) continue;
      try {
        result = read_result(Document(std::string_view(line).substr(start)));
      } catch (const HostError&) {
        continue;
      }
    }
  }
  return results;
}

}  // namespace tumult::tools

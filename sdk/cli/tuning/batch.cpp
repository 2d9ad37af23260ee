#include "batch.hpp"

#include <fstream>
#include <random>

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

void replace_file(const std::filesystem::path& path, std::string_view text) {
  const std::filesystem::path beside = join(path.string(), ".", std::to_string(std::random_device()()), ".part");
  std::ofstream file(beside, std::ios::binary);
  file << text;
  file.close();
  std::error_code error(file ? 0 : errno, std::generic_category());
  if (!error) std::filesystem::rename(beside, path, error);
  if (!error) return;
  std::error_code ignored;
  std::filesystem::remove(beside, ignored);
  throw std::system_error(error, join("cannot write ", path.string()));
}

}  // namespace tumult::cli

// For tests of every shipped scenario. A new one is covered by being in scenarios/.
#pragma once

#include <algorithm>
#include <cctype>
#include <tumult/host.hpp>
#include <tumult/paths.hpp>

namespace support {

inline std::vector<std::string> shipped_scenarios() {
  std::vector<std::string> names;
  for (const auto& game : std::filesystem::directory_iterator(tumult::to_path(tumult_data_folder()) / "scenarios")) {
    if (!game.is_directory()) continue;
    for (const auto& file : std::filesystem::directory_iterator(game)) {
      if (file.path().extension() == ".yaml")
        names.push_back(tumult::to_text(game.path().filename() / file.path().stem()));
    }
  }
  std::sort(names.begin(), names.end());
  return names;
}

/// Names a test after its scenario.
struct ScenarioName {
  template <class Info>
  std::string operator()(const Info& scenario) const {
    std::string name = scenario.param;
    std::ranges::replace_if(
        name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    return name;
  }
};

inline double rows_in(tumult::Value description) {
  double rows = 1;
  for (const tumult::Value table : description["tables"]) rows += table["rows"].number();
  return rows;
}

/// Ticks in inverse proportion to a world's rows, so that each scenario takes about as long.
inline std::uint64_t affordable_ticks(tumult::Value description) {
  const double whole_run = description["duration"].number() / description["tick"].number();
  return static_cast<std::uint64_t>(std::min(whole_run, std::clamp(4e6 / rows_in(description), 12.0, 3000.0)));
}

}  // namespace support

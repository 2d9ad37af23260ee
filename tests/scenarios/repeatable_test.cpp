// What every shipped scenario promises. A new scenario is covered by being in scenarios/.
#include <gtest/gtest.h>

#include <filesystem>
#include <iostream>
#include <tumult/checks.hpp>

namespace {

std::vector<std::string> shipped_scenarios() {
  std::vector<std::string> names;
  for (const auto& game : std::filesystem::directory_iterator(std::string(tumult_data_folder()) + "/scenarios")) {
    if (!game.is_directory()) continue;
    for (const auto& file : std::filesystem::directory_iterator(game)) {
      if (file.path().extension() == ".yaml") names.push_back((game.path().filename() / file.path().stem()).string());
    }
  }
  std::sort(names.begin(), names.end());
  return names;
}

class Scenario : public testing::TestWithParam<std::string> {
 protected:
  /// A world's ticks and stops are in inverse proportion to its rows, so that each scenario takes about as long.
  void SetUp() override {
    const tumult::World world(options);
    const tumult::Document description = world.call("describe");
    warnings = world.warnings();
    ASSERT_TRUE(description["duration"]) << "it would run for ever";
    double rows = 1;
    for (const tumult::Value table : description["tables"]) rows += table["rows"].number();
    const double whole_run = description["duration"].number() / description["tick"].number();
    ticks = static_cast<std::uint64_t>(std::min(whole_run, std::clamp(4e6 / rows, 12.0, 3000.0)));
    stops = static_cast<std::uint64_t>(std::clamp(1e5 / rows, 2.0, 12.0));
  }

  tumult::Options options{.scenario = GetParam()};
  std::string warnings;
  std::uint64_t ticks = 0;
  std::uint64_t stops = 0;
};

TEST_P(Scenario, HasNoWarningAndRepeatsOnAnyThreadsAndAcrossSaves) {
  EXPECT_EQ(warnings, "");
  EXPECT_NO_THROW(tumult::checks::thread_counts(options, ticks));
#if !defined(THREADS_ONLY)  // The rest runs on one thread, where ThreadSanitizer has nothing to find.
  EXPECT_NO_THROW(tumult::checks::saves(options, ticks, stops));
  EXPECT_NO_THROW(tumult::checks::two_worlds(options, ticks));

  options.flags = TUMULT_CHECK_ACCESS;
  const tumult::World checked(options);
  checked.step(ticks);
  // CI compares these lines between compilers.
  std::cout << "hash of " << GetParam() << ": " << checked.hash() << '\n';
#endif
}

INSTANTIATE_TEST_SUITE_P(Shipped, Scenario, testing::ValuesIn(shipped_scenarios()), [](const auto& scenario) {
  std::string name = scenario.param;
  std::replace_if(
      name.begin(), name.end(), [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return name;
});

}  // namespace

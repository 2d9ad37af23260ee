// What every shipped scenario promises. A new scenario is covered by being in scenarios/.
#include <gtest/gtest.h>

#include <iostream>
#include <tumult/checks.hpp>

#include "support/scenarios.hpp"

namespace {

class Scenario : public testing::TestWithParam<std::string> {
 protected:
  /// A world's ticks and stops are in inverse proportion to its rows, so that each scenario takes about as long.
  void SetUp() override {
    const tumult::World world(options);
    const tumult::Document description = world.call("describe");
    warnings = world.warnings();
    ASSERT_TRUE(description["duration"]) << "it would run for ever";
    ticks = support::affordable_ticks(description);
    stops = static_cast<std::uint64_t>(std::clamp(1e5 / support::rows_in(description), 2.0, 12.0));
  }

  /// AddressSanitizer sees the whole run three times in the other checks, so it gets only the start of five more.
  std::uint64_t repeated_ticks() const {
#if defined(SHORT_REPEATS)
    return ticks / 6;
#else
    return ticks;
#endif
  }

  tumult::Options options{.scenario = GetParam()};
  std::string warnings;
  std::uint64_t ticks = 0;
  std::uint64_t stops = 0;
};

TEST_P(Scenario, HasNoWarningAndRepeatsOnAnyThreadsAndAcrossSaves) {
  EXPECT_EQ(warnings, "");
  EXPECT_NO_THROW(tumult::checks::thread_counts(options, repeated_ticks()));
#if !defined(THREADS_ONLY)  // The rest runs on one thread, where ThreadSanitizer has nothing to find.
  EXPECT_NO_THROW(tumult::checks::saves(options, ticks, stops));
  EXPECT_NO_THROW(tumult::checks::two_worlds(options, repeated_ticks()));

  options.flags = TUMULT_CHECK_ACCESS;
  const tumult::World checked(options);
  checked.step(ticks);
  // CI compares these lines between compilers.
  std::cout << "hash of " << GetParam() << ": " << checked.hash() << '\n';
#endif
}

INSTANTIATE_TEST_SUITE_P(Shipped, Scenario, testing::ValuesIn(support::shipped_scenarios()), support::ScenarioName());

}  // namespace

// Test results as JUnit XML, which most CI systems can show.
#pragma once

#include <string>
#include <vector>

namespace tumult::tools {

struct TestCase {
  std::string name;
  std::string failure;  ///< Empty if it passed.
};

struct TestSuite {
  std::string name;
  std::vector<TestCase> cases{};
  double seconds = 0;
};

/// How every such file of ours begins.
inline constexpr std::string_view junit_start =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"tumult test\">\n";

std::string junit_xml(const std::vector<TestSuite>& suites);

}  // namespace tumult::tools

#include "tuning/junit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/terminal.hpp"

namespace tumult::tools {
namespace {

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char byte : printable(text)) {
    std::string_view("&<>\"").find(byte) != std::string_view::npos
        ? escaped += fmt::format("&#{};", static_cast<int>(byte))
        : escaped += byte;
  }
  return escaped;
}

}  // namespace

std::string junit_xml(const std::vector<TestSuite>& suites) {
  std::string xml(junit_start);
  for (const TestSuite& suite : suites) {
    const auto failures = std::count_if(suite.cases.begin(), suite.cases.end(),
                                        [](const TestCase& each) { return !each.failure.empty(); });
    xml += fmt::format("  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" time=\"{:.3f}\">\n",
                       xml_text(suite.name), suite.cases.size(), failures, suite.seconds);
    for (const TestCase& each : suite.cases) {
      xml += fmt::format(R"(    <testcase classname="{}" name="{}">)", xml_text(suite.name), xml_text(each.name));
      if (!each.failure.empty()) {
        xml += fmt::format(R"(<failure message="{}">{}</failure>)",
                           xml_text(each.failure.substr(0, each.failure.find('\n'))), xml_text(each.failure));
      }
      xml += "</testcase>\n";
    }
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

}  // namespace tumult::tools

// RFC 4180, with the guards that spreadsheets need.
#include "tuning/spreadsheet.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tumult/decimals.hpp>

namespace tumult::tools {
namespace {

bool spells_number(std::string_view text) {
  double number = 0;
  const auto read = read_decimal(text.data(), text.data() + text.size(), number);
  return read.ec != std::errc::invalid_argument && read.ptr == text.data() + text.size() && std::isfinite(number);
}

std::string text_cell(std::string_view text) {
  if (text.empty()) return {};
  const std::size_t first = text.find_first_not_of(' ');
  const bool formula = text.find_first_of("=+-@\t\r\n") == first;
  const bool date = text.find_first_not_of("0123456789-/:. ") == std::string_view::npos;
  std::string cell = join(formula || date || spells_number(text) ? "'" : "", text);
  if (cell.find_first_of(",;\"\t\r\n") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char byte : cell) quoted.append(byte == '"' ? 2 : 1, byte);
  return quoted + '"';
}

std::string number_cell(double number) { return std::isfinite(number) ? Json().value(number).text() : ""; }

/// An outcome's name, with "outcome." before it if another column has that heading. `outcomes` is sorted.
std::string heading_of(const std::string& outcome, const SweepPlan& plan, const std::vector<std::string>& outcomes) {
  std::string heading = outcome;
  while (heading == "seed" || heading == "hash" || heading == "failure" || std::ranges::count(plan.keys, heading) > 0 ||
         (heading != outcome && std::ranges::binary_search(outcomes, heading))) {
    heading.insert(0, "outcome.");
  }
  return heading;
}

}  // namespace

std::vector<std::string> outcome_names(const RunResults& results) {
  std::set<std::string> names;
  for (const auto& result : results) {
    for (const auto& outcome : result->outcomes) names.insert(outcome.first);
  }
  return {names.begin(), names.end()};
}

bool is_runs_csv(std::string_view start) {
  const std::string header = join(start.substr(0, start.find('\n')), ",");
  return (header.starts_with("seed,") || header.starts_with("\xEF\xBB\xBFseed,")) &&
         header.find(",hash,") != header.npos;
}

std::string runs_csv(const SweepPlan& plan, const RunResults& results) {
  const std::vector<std::string> outcomes = outcome_names(results);
  const bool failures =
      std::any_of(results.begin(), results.end(), [](const auto& run) { return !run->failure.empty(); });
  std::string csv = "seed";
  for (const std::string& key : plan.keys) csv += join(",", text_cell(key));
  csv += ",hash";
  for (const std::string& name : outcomes) csv += join(",", text_cell(heading_of(name, plan, outcomes)));
  csv += failures ? ",failure\n" : "\n";

  for (std::size_t run = 0; run < plan.runs(); ++run) {
    const RunResult& result = *results[run];
    csv += std::to_string(plan.seed_of(run));
    for (const std::string& value : plan.variation_of(run).values) {
      csv += join(",", spells_number(value) ? value : text_cell(value));
    }
    csv += join(",", text_cell(result.hash));
    for (const std::string& name : outcomes) csv += join(",", number_cell(result.outcome(name)));
    csv += failures ? join(",", text_cell(result.failure), "\n") : "\n";
  }
  // Excel reads UTF-8 only after a byte-order mark, which plain ASCII is better without.
  const bool ascii = std::all_of(csv.begin(), csv.end(), [](unsigned char byte) { return byte < 0x80; });
  return ascii ? csv : join("\xEF\xBB\xBF", csv);
}

}  // namespace tumult::tools

// Only content has its texts checked against sets of names. So a condition is made a setting of a world that is loaded
// for the purpose, and what that world says of the setting is told at the condition's own place.
#include "tuning/condition_checks.hpp"

#include <sstream>

#include "tuning/comparisons.hpp"
#include "tuning/result_tables.hpp"

namespace tumult::tools {
namespace {

constexpr std::string_view checked_key = "condition_being_checked";

/// The messages of one severity that concern the setting, without their places.
std::vector<std::string> said_of_setting(const std::string& report, std::string_view severity) {
  const std::string mark = join(": ", severity, ": ");
  std::vector<std::string> messages;
  std::istringstream lines(report);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t at = line.find(mark);
    if (at != std::string::npos && line.find(checked_key) < at) messages.push_back(line.substr(at + mark.size()));
  }
  return messages;
}

/// Each text of a condition, as a message would name it.
std::vector<std::string> texts_in(std::string_view condition) {
  std::vector<std::string> texts;
  for (const std::string_view token : tokens_of(condition)) {
    if (token.size() > 2 && (token.front() == '\'' || token.front() == '"'))
      texts.push_back(backquoted(token.substr(1, token.size() - 2)));
  }
  return texts;
}

class ConditionChecker {
 public:
  ConditionChecker(std::span<const Variation> variations, const TestSetup& setup)
      : variations_(variations), setup_(setup) {}

  void check(const Expectation& each) {
    const std::string as_ending = join("end.", checked_key, "=", Json().value(each.condition).text());
    if (each.kind != Expectation::Kind::over_runs) {
      // It may read private columns, which content may not, and a variation may lack a name that it looks
      // for. So here only its texts count, and only for warnings.
      const auto its = std::ranges::find(variations_, each.tables.front(), &Variation::name);
      if (!texts_in(each.condition).empty()) load_with(its->options, as_ending, each, each.condition, false);
      return;
    }
    require_clear_columns(variations_, setup_, each);
    const Options results = result_world(variations_, setup_, game_rate_of(variations_, setup_, each), true);
    for (const std::string& table : each.tables) {
      const RecordTable* const records = setup_.records_called(table);
      if (records == nullptr || records->where.empty() || !checked_tables_.insert(table).second) continue;
      load_with(results, join("commands.", checked_key, "=", marking_command(*records)), *records, records->where,
                true);
    }
    load_with(results, as_ending, each, each.condition, true);
  }

  std::vector<std::string> warnings;

 private:
  template <class Subject>
  void load_with(Options options, const std::string& setting, const Subject& subject, std::string_view condition,
                 bool any_error_counts) {
    const std::vector<std::string> texts = texts_in(condition);
    const auto names_a_text = [&texts](const std::string& message) {
      return std::ranges::any_of(texts, [&](const std::string& text) { return message.find(text) != message.npos; });
    };
    options.settings.push_back("plugins.tables." + setting);
    try {
      for (const std::string& message : said_of_setting(World(options).warnings(), "warning")) {
        if (names_a_text(message)) warnings.push_back(complaint(subject, message, "warning"));
      }
    } catch (const HostError& error) {
      for (const std::string& message : said_of_setting(error.what(), "error")) {
        if (any_error_counts) throw Error(complaint(subject, message));
        if (names_a_text(message)) warnings.push_back(complaint(subject, message, "warning"));
      }
      if (any_error_counts) throw Error(complaint(subject, error.what()));
    }
  }

  std::span<const Variation> variations_;
  const TestSetup& setup_;
  std::set<std::string> checked_tables_;
};

}  // namespace

std::vector<std::string> check_conditions(std::span<const Variation> variations, const TestSetup& setup) {
  ConditionChecker checker(variations, setup);
  for (const Expectation& each : setup.expectations) checker.check(each);
  return checker.warnings;
}

}  // namespace tumult::tools

// A condition over `runs` is evaluated in a small world that has only that table. The worst seeds are those that miss
// it by most when each is the table's only row.
#include "tuning/verdicts.hpp"

#include <fmt/format.h>

#include <span>
#include <tuple>

#include "common/terminal.hpp"
#include "tuning/comparisons.hpp"

namespace tumult::tools {
namespace {

constexpr std::size_t most_notable_runs = 3;

/// An outcome's name, with whatever an expression could not spell made into `_`.
std::string column_name(std::string name) {
  std::replace_if(
      name.begin(), name.end(), [](char letter) { return !is_name_letter(letter); }, '_');
  return name;
}

struct SeedResult {
  std::uint64_t seed;
  const RunResult* result;
};

class RunsTable {
 public:
  explicit RunsTable(Value description) : outcomes_(outcomes_of(description)), world_({.text = scenario()}) {}

  /// The outcomes that a condition names.
  std::vector<std::string> outcomes_in(std::string_view condition) const {
    std::vector<std::string> named;
    for (const std::string_view token : tokens_of(condition)) {
      const auto found = outcomes_.find(token);
      if (found != outcomes_.end() && std::count(named.begin(), named.end(), found->second) == 0)
        named.push_back(found->second);
    }
    return named;
  }

  /// Makes these the rows, with their seeds and the outcomes `named`.
  void hold(std::span<const SeedResult> runs, const std::vector<std::string>& named) const {
    if (world_.table("runs").rows() != runs.size()) {
      world_.load(empty_);
      world_.call("world.spawn", fmt::format(R"({{"table":"runs","count":{}}})", runs.size()));
    }
    const auto fill = [&](const std::string& name, const auto& value_of) {
      const Write<double> column = world_.column<double>("runs", column_name(name));
      std::transform(runs.begin(), runs.end(), column.all().begin(), value_of);
      world_.commit(column);
    };
    fill("seed", [](const SeedResult& run) { return static_cast<double>(run.seed); });
    for (const std::string& name : named)
      fill(name, [&name](const SeedResult& run) { return run.result->outcome(name); });
  }

  double value(std::string_view expression) const { return evaluate(world_, expression); }

  /// NaN where it has none, as after a division by zero, or for a text.
  double value_if_any(std::string_view expression) const try { return value(expression); } catch (const Error&) {
    return missing;
  }

  /// The least room that any of a condition's comparisons has to spare; below 0 if one fails.
  double margin(std::string_view condition) const {
    const bool holds = value_if_any(condition) > 0;
    double least = missing;
    for (const Comparison& each : comparisons_in(condition)) {
      const double left = value_if_any(each.left);
      const double right = value_if_any(each.right);
      const double excess = left == right ? 0 : (left - right) / std::max({std::abs(left), std::abs(right), 1e-300});
      least = std::fmin(least, room(each.sign, excess));
    }
    return std::isnan(least) || (least > 0 && !holds) ? (holds ? 1 : -1) : least;
  }

  /// The same in the condition's own units, by which runs are put in order.
  double gap(std::string_view condition) const {
    double least = missing;
    for (const Comparison& each : comparisons_in(condition)) {
      least = std::fmin(least, room(each.sign, value_if_any(each.left) - value_if_any(each.right)));
    }
    return std::isnan(least) ? 0 : least;
  }

 private:
  using Names = std::map<std::string, std::string, std::less<>>;

  static double room(std::string_view sign, double excess) {
    if (sign == "==") return -std::abs(excess);
    if (sign == "!=") return std::abs(excess);
    return sign.starts_with('<') ? -excess : excess;
  }

  static Names outcomes_of(Value description) {
    Names names;
    for (const Value outcome : description["outcomes"])
      names.emplace(column_name(std::string(outcome["name"].text())), outcome["name"].text());
    return names;
  }

  std::string scenario() const {
    Json columns;
    if (!outcomes_.contains("seed")) columns.field("seed", "f64");
    for (const auto& outcome : outcomes_) columns.field(outcome.first, "f64");
    return join("plugins: {tables: {tables: {runs: {columns: {", columns.text(), "}}}}}");
  }

  Names outcomes_;  // By the names of their columns.
  World world_;
  std::string empty_{world_.save()};
};

std::string count_of_runs(std::size_t part, std::size_t whole) { return fmt::format("{} of {} runs", part, whole); }

/// "mean(runs, deaths) is 3.4", for each side of a comparison that reads the table.
std::string figures_of(const RunsTable& table, std::string_view condition) {
  std::vector<std::string> figures;
  for (const Comparison& each : comparisons_in(condition)) {
    for (const std::string_view side : {each.left, each.right}) {
      const double value = side.find("runs") != side.npos ? table.value_if_any(side) : missing;
      if (!std::isnan(value)) figures.push_back(fmt::format("{} is {:.5g}", side, value));
    }
  }
  figures.erase(std::unique(figures.begin(), figures.end()), figures.end());
  return fmt::format("{}", fmt::join(figures, ", "));
}

void find_notable_runs(const RunsTable& table, const Variation& variation, const std::vector<SeedResult>& runs,
                       const std::vector<std::string>& named, ExpectationVerdict& verdict) {
  std::vector<std::tuple<bool, double, std::size_t>> order;
  for (std::size_t at = 0; at < runs.size(); ++at) {
    table.hold({&runs[at], 1}, named);
    order.emplace_back(table.value_if_any(verdict.condition) > 0, table.gap(verdict.condition), at);
  }
  std::sort(order.begin(), order.end());
  const auto notable = [&](const auto& ranked) {
    const SeedResult& run = runs[std::get<2>(ranked)];
    std::string note;
    for (const std::string& name : named)
      note += fmt::format("{}{} {:.5g}", note.empty() ? "" : ", ", name, run.result->outcome(name));
    return NotableRun{run.seed, note, variation.command_for(run.seed)};
  };
  for (std::size_t at = 0; at < std::min(order.size(), most_notable_runs); ++at) {
    // A run that meets the condition is not blamed beside those that miss it.
    if (std::get<0>(order[at]) == std::get<0>(order.front())) verdict.worst.push_back(notable(order[at]));
    verdict.best.push_back(notable(order[order.size() - 1 - at]));
  }
}

void judge_over_runs(const RunsTable& table, const Variation& variation, std::vector<SeedResult> runs,
                     ExpectationVerdict& verdict) {
  const std::vector<std::string> named = table.outcomes_in(verdict.condition);
  const std::size_t all = runs.size();
  std::erase_if(runs, [&named](const SeedResult& run) {
    return std::any_of(named.begin(), named.end(),
                       [&run](const std::string& name) { return !std::isfinite(run.result->outcome(name)); });
  });
  if (runs.empty()) {
    verdict.detail = "no run has a value for it";
    return;
  }
  table.hold(runs, named);
  try {
    verdict.held = table.value(verdict.condition) != 0;
    verdict.detail = figures_of(table, verdict.condition);
  } catch (const Error& error) {
    verdict.detail = error.what();
  }
  verdict.margin = table.margin(verdict.condition);
  if (runs.size() < all) {
    verdict.detail += join(verdict.detail.empty() ? "" : ", ", "leaving out ", count_of_runs(all - runs.size(), all),
                           " that have no value");
  }
  find_notable_runs(table, variation, runs, named, verdict);
}

void judge_within_runs(const Variation& variation, const std::vector<SeedResult>& runs, ExpectationVerdict& verdict) {
  std::vector<std::pair<double, std::uint64_t>> breaks;
  for (const SeedResult& run : runs) {
    if (run.result->broken_at.contains(verdict.name))
      breaks.emplace_back(run.result->broken_at.at(verdict.name), run.seed);
  }
  std::sort(breaks.begin(), breaks.end());
  verdict.held = breaks.empty();
  verdict.margin = -static_cast<double>(breaks.size()) / static_cast<double>(runs.size());
  verdict.detail = verdict.held ? "" : "it failed in " + count_of_runs(breaks.size(), runs.size());
  for (const auto& [time, seed] : std::span(breaks).first(std::min(breaks.size(), most_notable_runs))) {
    verdict.worst.push_back(
        {seed, "at " + clock_text(time, time != std::floor(time)), variation.command_for(seed, time)});
  }
}

std::string condition_in_words(const Expectation& expectation) {
  if (expectation.kind == Expectation::Kind::over_runs) return expectation.condition;
  const bool always = expectation.kind == Expectation::Kind::always;
  const std::string when = expectation.period.empty()
                               ? (always ? "after every tick" : "at some time")
                               : join(always ? "at the end of" : "at some time in", " every ", expectation.period);
  return join(expectation.condition, ", ", when);
}

}  // namespace

void check_expectations(const World& world) {
  const Document description = world.call("describe");
  const std::vector<Expectation> expectations = read_expectations(description);
  const ExpectationWatch checked(world, expectations);
  std::optional<RunsTable> table;
  for (const Expectation& each : expectations) {
    if (each.kind != Expectation::Kind::over_runs) continue;
    if (!table) table.emplace(description);
    try {
      table->value(join("time < 0 and (", each.condition, ")"));
    } catch (const Error& error) {
      throw Error(join("the expectation ", backquoted(each.name), ": ", error.what()));
    }
  }
}

std::vector<ExpectationVerdict> judge_variation(const SweepPlan& plan, const RunResults& results,
                                                std::size_t variation) {
  const Variation& judged = plan.variations[variation];
  std::vector<SeedResult> runs;
  for (std::size_t at = 0; at < plan.seeds.size(); ++at) {
    const RunResult& result = *results[variation * plan.seeds.size() + at];
    if (result.failure.empty()) runs.push_back({plan.seeds[at], &result});
  }
  std::optional<RunsTable> table;
  std::vector<ExpectationVerdict> verdicts;
  for (const Expectation& each : read_expectations(judged.description)) {
    ExpectationVerdict& verdict =
        verdicts.emplace_back(ExpectationVerdict{each.name, condition_in_words(each), false, -2});
    if (runs.empty()) {
      verdict.detail = "no run finished";
    } else if (each.kind == Expectation::Kind::over_runs) {
      judge_over_runs(table ? *table : table.emplace(judged.description), judged, runs, verdict);
    } else {
      judge_within_runs(judged, runs, verdict);
    }
  }
  return verdicts;
}

std::string explain(const ExpectationVerdict& verdict) {
  std::string text = join("expected ", verdict.condition, verdict.detail.empty() ? "" : "\nbut ", verdict.detail);
  for (const NotableRun& run : verdict.worst) {
    text += fmt::format("\nseed {}{}{}: {}", run.seed, run.note.empty() ? "" : ", ", run.note, run.command);
  }
  return text;
}

}  // namespace tumult::tools

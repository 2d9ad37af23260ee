// The worst seeds of a condition over runs are those that miss it by most when each is judged alone. Where
// rows fail the test of an `all`, they are the seeds of those rows.
#include "tuning/verdicts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "common/terminal.hpp"
#include "tuning/comparisons.hpp"
#include "tuning/result_tables.hpp"

namespace tumult::tools {
namespace {

constexpr std::size_t most_notable_runs = 3;

double room_to_spare(std::string_view sign, double excess) {
  if (sign == "==") return -std::abs(excess);
  if (sign == "!=") return std::abs(excess);
  return sign.starts_with('<') ? -excess : excess;
}

/// The least room that any of a condition's comparisons has to spare; below 0 if one fails.
double margin_of(const ResultTables& tables, std::string_view condition) {
  const bool holds = tables.value_if_any(condition) > 0;
  double least = missing;
  for (const Comparison& each : comparisons_in(condition)) {
    const double left = tables.value_if_any(each.left);
    const double right = tables.value_if_any(each.right);
    const double excess = left == right ? 0 : (left - right) / std::max({std::abs(left), std::abs(right), 1e-300});
    least = std::fmin(least, room_to_spare(each.sign, excess));
  }
  return std::isnan(least) || (least > 0 && !holds) ? (holds ? 1 : -1) : least;
}

/// The same in the condition's own units, by which runs are put in order.
double gap_of(const ResultTables& tables, std::string_view condition) {
  double least = missing;
  for (const Comparison& each : comparisons_in(condition)) {
    const double left = tables.value_if_any(each.left);
    least = std::fmin(least, room_to_spare(each.sign, left - tables.value_if_any(each.right)));
  }
  return std::isnan(least) ? 0 : least;
}

/// An expression for the least room that a condition's `<` and `>` have to spare, or else a constant.
std::string room_in(std::string_view condition) {
  std::string room;
  for (const Comparison& each : comparisons_in(condition)) {
    if (each.sign == "==" || each.sign == "!=") continue;
    const bool less = each.sign.starts_with('<');
    const std::string own = join("(", less ? each.right : each.left, ") - (", less ? each.left : each.right, ")");
    room = room.empty() ? own : join("min(", room, ", ", own, ")");
  }
  return room.empty() ? "0" : room;
}

std::string count_of_runs(std::size_t part, std::size_t whole) { return fmt::format("{} of {} runs", part, whole); }

/// Judges one expectation that is a condition over tables.
class TableJudge {
 public:
  TableJudge(const ResultTables& tables, std::span<const Variation> variations, const Expectation& expectation)
      : tables_(tables), variations_(variations), expectation_(expectation) {
    for (const std::string& table : expectation.tables) {
      for (const std::string& name : tables.outcomes_in(expectation, table))
        named_.emplace_back(tables.variation_of(table), name);
    }
  }

  void judge(std::vector<SeedResults> seeds, ExpectationVerdict& verdict) const {
    const std::size_t all = seeds.size();
    std::erase_if(seeds, [this](const SeedResults& each) {
      const auto lacks = [&](const auto& named) {
        return !std::isfinite(each.runs[named.first]->outcome(named.second));
      };
      return std::any_of(named_.begin(), named_.end(), lacks);
    });
    if (seeds.empty()) {
      verdict.detail = "no run has a value for it";
      return;
    }
    try {
      tables_.hold(seeds, expectation_);
      require_rows_for_all();
      verdict.held = tables_.value(expectation_.condition) != 0;
      verdict.detail = figures();
    } catch (const Error& error) {
      verdict.detail = error.what();
      return;
    }
    verdict.margin = margin_of(tables_, expectation_.condition);
    if (!verdict.held) {
      for (const ClaimOfAll& claim : claims_of_all_in(expectation_.condition)) blame_rows(claim, seeds, verdict);
    }
    if (seeds.size() < all) {
      verdict.detail += join(verdict.detail.empty() ? "" : ", ", "leaving out ", count_of_runs(all - seeds.size(), all),
                             " that have no value");
    }
    find_notable_runs(seeds, verdict);
  }

 private:
  bool is_table(std::string_view word) const {
    return std::count(expectation_.tables.begin(), expectation_.tables.end(), word) > 0;
  }

  /// `all` holds of an empty table, which would let a slip in a `where` pass unseen.
  void require_rows_for_all() const {
    const std::vector<std::string_view> words = tokens_of(expectation_.condition);
    for (std::size_t at = 2; at < words.size(); ++at) {
      if (words[at - 2] == "all" && is_table(words[at]) && tables_.rows(std::string(words[at])) == 0)
        throw Error(join(backquoted(words[at]), " has no rows, so nothing was tested"));
    }
  }

  /// "mean(runs, deaths) is 3.4", for each side of a comparison that reads a table.
  std::string figures() const {
    std::vector<std::string> found;
    for (const Comparison& each : comparisons_in(expectation_.condition)) {
      for (const std::string_view side : {each.left, each.right}) {
        const std::vector<std::string_view> words = tokens_of(side);
        if (std::none_of(words.begin(), words.end(), [this](auto word) { return is_table(word); })) continue;
        const double value = tables_.value_if_any(side);
        if (!std::isnan(value)) found.push_back(fmt::format("{} is {:.5g}", side, value));
      }
    }
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return fmt::format("{}", fmt::join(found, ", "));
  }

  /// Its command shows its run in the variation that `table` is made from.
  NotableRun notable(const SeedResults& seed, const std::string& table) const {
    std::vector<std::string> notes;
    for (const auto& [variation, name] : named_) {
      const std::string whose = expectation_.needs_only_own_runs() ? "" : " in " + variations_[variation].name;
      notes.push_back(fmt::format("{} {:.5g}{}", name, seed.runs[variation]->outcome(name), whose));
    }
    return {seed.seed, fmt::format("{}", fmt::join(notes, ", ")),
            variations_[tables_.variation_of(table)].command_for(seed.seed)};
  }

  /// Counts the rows that fail an `all`, and takes the worst of them, each from another seed. The tables hold all the
  /// seeds, since the test may compare a row with the rest.
  void blame_rows(const ClaimOfAll& claim, const std::vector<SeedResults>& seeds, ExpectationVerdict& verdict) const {
    const std::string table(claim.table);
    std::string failing = join("(", claim.filter, ") and not (", claim.test, ")");
    const double count = tables_.value_if_any(join("count(", claim.rows, ", ", failing, ")"));
    if (!is_table(table) || !(count > 0)) return;
    verdict.detail +=
        fmt::format("{}{} is false for {} of {} rows of `{}`", verdict.detail.empty() ? "" : ", ", claim.test, count,
                    tables_.value_if_any(join("count(", claim.rows, ", ", claim.filter, ")")), table);
    const std::string room = room_in(claim.test);
    while (verdict.worst.size() < most_notable_runs) {
      for (const NotableRun& run : verdict.worst) failing += fmt::format(" and seed != {}", run.seed);
      const std::string row = join("least(", claim.rows, ", ", room, ", ", failing, ")");
      const double seed = tables_.value_if_any(join("exists(", row, ") ? ", row, ".seed : -1"));
      const auto its =
          std::ranges::find(seeds, seed, [](const SeedResults& each) { return static_cast<double>(each.seed); });
      if (its == seeds.end()) return;
      NotableRun& run = verdict.worst.emplace_back(notable(*its, table));
      if (!tables_.has_records(table)) continue;
      const double time = tables_.value(row + ".time");
      run.note = fmt::format("row {} at {}{}{}", tables_.value(row + ".nth"),
                             clock_text(time, time != std::floor(time)), run.note.empty() ? "" : ", ", run.note);
    }
  }

  void find_notable_runs(const std::vector<SeedResults>& seeds, ExpectationVerdict& verdict) const {
    std::vector<std::tuple<bool, double, std::size_t>> order;
    for (std::size_t at = 0; at < seeds.size(); ++at) {
      tables_.hold({&seeds[at], 1}, expectation_);
      const bool holds = tables_.value_if_any(expectation_.condition) > 0;
      order.emplace_back(holds, gap_of(tables_, expectation_.condition), at);
    }
    std::sort(order.begin(), order.end());
    const std::size_t most = std::min(order.size(), most_notable_runs);
    const auto run_at = [&](std::size_t at) {
      return notable(seeds[std::get<2>(order[at])], expectation_.tables.front());
    };
    // A run that meets the condition is not blamed beside those that miss it, and none is both worst and best.
    if (verdict.worst.empty()) {
      for (std::size_t at = 0; at < most && std::get<0>(order[at]) == std::get<0>(order.front()); ++at)
        verdict.worst.push_back(run_at(at));
    }
    for (std::size_t at = order.size(); at > 0 && verdict.best.size() < most; --at) {
      NotableRun run = run_at(at - 1);
      if (std::ranges::count(verdict.worst, run.seed, &NotableRun::seed) == 0) verdict.best.push_back(std::move(run));
    }
  }

  const ResultTables& tables_;
  std::span<const Variation> variations_;
  const Expectation& expectation_;
  std::vector<std::pair<std::size_t, std::string>> named_;  // Each outcome that it reads, after its variation.
};

void judge_within_runs(std::span<const Variation> variations, const Expectation& expectation,
                       const std::vector<SeedResults>& seeds, ExpectationVerdict& verdict) {
  std::size_t its = 0;
  while (variations[its].name != expectation.tables.front()) ++its;
  std::vector<std::pair<double, std::uint64_t>> breaks;
  for (const SeedResults& each : seeds) {
    const std::map<std::string, double>& broken_at = each.runs[its]->broken_at;
    if (broken_at.contains(verdict.name)) breaks.emplace_back(broken_at.at(verdict.name), each.seed);
  }
  std::sort(breaks.begin(), breaks.end());
  verdict.held = breaks.empty();
  verdict.margin = -static_cast<double>(breaks.size()) / static_cast<double>(seeds.size());
  verdict.detail = verdict.held ? "" : "it failed in " + count_of_runs(breaks.size(), seeds.size());
  for (const auto& [time, seed] : std::span(breaks).first(std::min(breaks.size(), most_notable_runs))) {
    verdict.worst.push_back(
        {seed, "at " + clock_text(time, time != std::floor(time)), variations[its].command_for(seed, time)});
  }
}

std::string condition_in_words(const Expectation& expectation) {
  if (expectation.kind == Expectation::Kind::over_runs) return expectation.condition;
  const bool always = expectation.kind == Expectation::Kind::always;
  const std::string when = expectation.period.empty()
                               ? (always ? "after every tick" : "at some time")
                               : join(always ? "at the end of" : "at some time in", " every ", expectation.period);
  const std::string& variation = expectation.tables.front();
  return join(expectation.condition, ", ", when, variation == own_runs ? "" : " in " + variation);
}

/// Judges `count` of the plan's variations together.
std::vector<ExpectationVerdict> judge_together(const SweepPlan& plan, const RunResults& results, std::size_t first,
                                               std::size_t count, const TestSetup& setup) {
  const auto variations = std::span(plan.variations).subspan(first, count);
  std::vector<SeedResults> seeds;
  for (std::size_t at = 0; at < plan.seeds.size(); ++at) {
    SeedResults each{plan.seeds[at], {}};
    for (std::size_t variation = first; variation < first + count; ++variation) {
      const RunResult& result = *results[variation * plan.seeds.size() + at];
      if (result.failure.empty()) each.runs.push_back(&result);
    }
    if (each.runs.size() == count) seeds.push_back(std::move(each));
  }
  std::map<std::optional<double>, ResultTables> by_game_rate;
  std::vector<ExpectationVerdict> verdicts;
  for (const Expectation& each : setup.expectations) {
    ExpectationVerdict& verdict =
        verdicts.emplace_back(ExpectationVerdict{each.name, condition_in_words(each), false, -2});
    if (seeds.empty()) {
      verdict.detail = "no run finished";
    } else if (each.kind == Expectation::Kind::over_runs) {
      const std::optional<double> rate = game_rate_of(variations, setup, each);
      TableJudge(by_game_rate.try_emplace(rate, variations, setup, rate).first->second, variations, each)
          .judge(seeds, verdict);
    } else {
      judge_within_runs(variations, each, seeds, verdict);
    }
  }
  return verdicts;
}

}  // namespace

std::vector<ExpectationVerdict> judge_test(const SweepPlan& plan, const RunResults& results) {
  return judge_together(plan, results, 0, plan.variations.size(), TestSetup(plan.tested));
}

std::vector<ExpectationVerdict> judge_variation(const SweepPlan& plan, const RunResults& results,
                                                std::size_t variation) {
  return judge_together(plan, results, variation, 1, TestSetup(plan.variations[variation].description).for_a_sweep());
}

std::string explain(const ExpectationVerdict& verdict) {
  std::string text = join("expected ", verdict.condition, verdict.detail.empty() ? "" : "\nbut ", verdict.detail);
  for (const NotableRun& run : verdict.worst) {
    text += fmt::format("\nseed {}{}{}: {}", run.seed, run.note.empty() ? "" : ", ", run.note, run.command);
  }
  return text;
}

}  // namespace tumult::tools

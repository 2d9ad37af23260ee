// Boils runs down to distributions, percentiles over time, and how often each declared name was reached.
#include "tuning/findings.hpp"

#include <set>
#include <span>
#include <tuple>

#include "tuning/spreadsheet.hpp"
#include "tuning/statistics.hpp"

namespace tumult::tools {
namespace {

constexpr std::array shown_quantiles{0.05, 0.25, 0.5, 0.75, 0.95};
constexpr std::size_t most_failures_shown = 200;
/// Charts of more variations than this would make a report too large to open.
constexpr std::size_t most_charted_variations = 24;

/// One variation's runs, by seed.
using Runs = std::span<const std::optional<RunResult>>;

/// Even bins over all variations' values. Whole numbers get bins of a whole width, or some would stand empty.
struct Bins {
  explicit Bins(const SortedSample& all)
      : count(std::clamp<std::size_t>(all.size() / 3, 12, 40)),
        from(all.quantile(0)),
        width((all.quantile(1) - from) / static_cast<double>(count)) {
    const auto whole = [](double value) { return value == std::floor(value); };
    if (!(width > 0) || std::all_of(all.values().begin(), all.values().end(), whole)) {
      const double span = width > 0 ? all.quantile(1) - from + 1 : 1;
      width = std::ceil(span / static_cast<double>(count));
      count = static_cast<std::size_t>(std::ceil(span / width));
      from -= 0.5;
    }
  }

  std::vector<std::size_t> tally(const SortedSample& sample) const {
    std::vector<std::size_t> counts(count);
    for (const double value : sample.values()) ++counts[of(value)];
    return counts;
  }

  std::size_t of(double value) const {
    return static_cast<std::size_t>(std::fmin((value - from) / width, static_cast<double>(count - 1)));
  }

  std::size_t count;
  double from;
  double width;
};

class Findings {
 public:
  Findings(const SweepPlan& plan, const RunResults& results) : plan_(plan), results_(results) {
    for (std::size_t first = 0; first < results.size(); first += plan.seeds.size()) {
      variations_.push_back(Runs(results).subspan(first, plan.seeds.size()));
      verdicts_.push_back(judge_variation(plan, results, verdicts_.size()));
    }
  }

  std::string text(std::string_view title) {
    json_.object([&] {
      json_.field("title", title).field("seeds", plan_.seeds.size()).field("charted", charted_seeds);
      json_.field("readings", readings_per_run);
      json_.array("variations", [&] { write_variations(); });
      json_.key("ranking").list(ranking());
      json_.array("notices", [&] { write_notices(); });
      json_.array("failures", [&] { write_failures(); });
      json_.array("outcomes", [&] {
        for (const std::string& name : outcome_names(results_)) json_.object([&] { write_outcome(name); });
      });
      json_.array("coverage", [&] { write_coverage(); });
      json_.array("series", [&] { write_series(); });
    });
    return json_.text();
  }

 private:
  static std::size_t finished(Runs runs) {
    return std::count_if(runs.begin(), runs.end(), [](const auto& run) { return run->failure.empty(); });
  }

  template <class Visit>
  void each_view(std::string_view kind, Visit visit) const {
    for (std::size_t variation = 0; variation < variations_.size(); ++variation) {
      for (const Value view : plan_.variations[variation].description["views"]) {
        if (view["kind"].text() == kind) visit(view, variation);
      }
    }
  }

  void write_variations() {
    for (std::size_t index = 0; index < variations_.size(); ++index) {
      const Variation& variation = plan_.variations[index];
      json_.object([&] {
        json_.field("label", plan_.label(variation)).field("finished", finished(variations_[index]));
        json_.field("seconds", static_cast<double>(variation.last_tick) * variation.description["tick"].number());
        json_.field("start", variation.description["time"]).field("command", variation.command + variation.until);
        json_.array("expectations", [&] {
          for (const ExpectationVerdict& verdict : verdicts_[index]) json_.object([&] { write_verdict(verdict); });
        });
      });
    }
  }

  void write_verdict(const ExpectationVerdict& verdict) {
    json_.field("name", verdict.name).field("condition", verdict.condition).field("held", verdict.held);
    json_.field("detail", verdict.detail).field("explanation", explain(verdict));
    write_notable_runs("worst", verdict.worst);
    write_notable_runs("best", verdict.best);
  }

  void write_notable_runs(const char* key, const std::vector<NotableRun>& runs) {
    json_.array(key, [&] {
      for (const NotableRun& run : runs) {
        json_.object([&] { json_.field("seed", run.seed).field("note", run.note).field("command", run.command); });
      }
    });
  }

  /// The variations, best first: by fewest failed runs, then by fewest failed expectations, then by most room to spare.
  std::vector<std::size_t> ranking() const {
    std::vector<std::tuple<std::size_t, std::size_t, double, std::size_t>> scored;
    for (std::size_t index = 0; index < variations_.size(); ++index) {
      std::size_t failed = 0;
      double margin = 0;
      for (const ExpectationVerdict& verdict : verdicts_[index]) {
        failed += verdict.held ? 0 : 1;
        margin += verdict.margin;
      }
      scored.emplace_back(plan_.seeds.size() - finished(variations_[index]), failed, -margin, index);
    }
    std::sort(scored.begin(), scored.end());
    std::vector<std::size_t> order(scored.size());
    std::transform(scored.begin(), scored.end(), order.begin(), [](const auto& each) { return std::get<3>(each); });
    return order;
  }

  void write_notices() {
    std::set<std::string_view> shown;
    each_view("notice", [&](Value view, std::size_t) {
      if (shown.insert(view["name"].text()).second) json_.value(view);
    });
  }

  void write_failures() {
    for (std::size_t run = 0, shown = 0; run < results_.size() && shown < most_failures_shown; ++run) {
      if (results_[run]->failure.empty()) continue;
      ++shown;
      json_.object([&] {
        json_.field("seed", plan_.seed_of(run)).field("label", plan_.label(plan_.variation_of(run)));
        json_.field("reason", results_[run]->failure)
            .field("command", plan_.variation_of(run).command_for(plan_.seed_of(run)));
      });
    }
  }

  void write_outcome(const std::string& name) {
    const SortedSample all = sample_of(results_.size(), [&](std::size_t run) { return results_[run]->outcome(name); });
    const Bins bins(all);
    json_.field("least", all.quantile(0)).field("most", all.quantile(1));
    json_.field("name", name).field("from", bins.from).field("width", bins.width);
    for (const Value declared : plan_.variations.front().description["outcomes"]) {
      if (declared["name"].text() == name) json_.field("help", declared["help"]);
    }
    json_.array("by", [&] {
      for (const Runs runs : variations_) json_.object([&] { write_distribution(name, runs, bins); });
    });
  }

  void write_distribution(const std::string& name, Runs runs, const Bins& bins) {
    const auto outcome = [&](Runs of, std::size_t seed) { return of[seed]->outcome(name); };
    const SortedSample sample = sample_of(runs.size(), [&](std::size_t seed) { return outcome(runs, seed); });
    json_.field("mean", sample.mean()).field("margin", sample.margin()).key("counts").list(bins.tally(sample));
    json_.field("left_out", finished(runs) - sample.size());
    json_.array("quantiles", [&] {
      for (const double share : shown_quantiles) json_.value(sample.quantile(share));
    });
    write_examples(name, runs, bins);
    // Variations share their seeds, so comparing seed by seed takes the luck that they share out of the interval.
    const SortedSample change =
        sample_of(runs.size(), [&](std::size_t seed) { return outcome(runs, seed) - outcome(variations_[0], seed); });
    json_.field("change", change.mean()).field("change_margin", change.margin());
  }

  /// A few runs from each bin, in order of value, from the lowest of all to the highest.
  void write_examples(const std::string& name, Runs runs, const Bins& bins) {
    constexpr std::size_t most_in_a_bin = 3;
    std::vector<std::pair<double, std::uint64_t>> sorted;
    for (std::size_t at = 0; at < runs.size(); ++at) {
      if (!std::isnan(runs[at]->outcome(name))) sorted.emplace_back(runs[at]->outcome(name), plan_.seeds[at]);
    }
    std::sort(sorted.begin(), sorted.end());
    std::vector<std::size_t> given(bins.count);
    json_.array("examples", [&] {
      for (const auto& run : sorted) {
        const std::size_t bin = bins.of(run.first);
        if (++given[bin] > most_in_a_bin && &run != &sorted.back()) continue;
        json_.object([&] { json_.field("seed", run.second).field("value", run.first).field("bin", bin); });
      }
    });
  }

  void write_coverage() {
    std::map<ReachedName, std::set<std::size_t>> declared_in;
    each_view("coverage", [&](Value view, std::size_t variation) {
      for (const Value name : view["names"]) {
        declared_in[{std::string(view["name"].text()), std::string(name.text())}].insert(variation);
      }
    });
    for (const auto& declared : declared_in) {
      json_.object([&] {
        json_.field("view", declared.first[0]).field("name", declared.first[1]);
        json_.array("by", [&] {
          for (std::size_t variation = 0; variation < variations_.size(); ++variation) {
            if (declared.second.contains(variation)) {
              write_reach(declared.first, variations_[variation]);
            } else {
              json_.value(nullptr);
            }
          }
        });
      });
    }
  }

  void write_reach(const ReachedName& name, Runs runs) {
    std::size_t reached_in = 0;
    double times = 0;
    for (const auto& run : runs) {
      const auto found = run->reached.find(name);
      if (found == run->reached.end()) continue;
      ++reached_in;
      times += found->second;
    }
    json_.object([&] { json_.field("runs", reached_in).field("times", times); });
  }

  void write_series() {
    std::set<SeriesName> names;
    for (const auto& run : results_) {
      for (const auto& series : run->series) names.insert(series.first);
    }
    const std::span charted = std::span(variations_).first(std::min(variations_.size(), most_charted_variations));
    for (const SeriesName& name : names) {
      json_.object([&] {
        json_.field("view", name[0]).field("group", name[1]).field("name", name[2]);
        json_.array("by", [&] {
          for (const Runs runs : charted) json_.array([&] { write_course(name, runs); });
        });
      });
    }
  }

  void write_course(const SeriesName& name, Runs runs) {
    std::vector<const std::vector<SeriesPoint>*> courses;
    for (const auto& run : runs.first(std::min(runs.size(), charted_seeds))) {
      if (const auto found = run->series.find(name); found != run->series.end()) courses.push_back(&found->second);
    }
    for (std::size_t at = 0; at < readings_per_run; ++at) {
      const auto sample = [&](auto number) {
        return sample_of(courses.size(), [&](std::size_t run) { return number((*courses[run])[at]); });
      };
      const SortedSample miss = sample([](SeriesPoint reading) { return reading.value - reading.wanted(); });
      json_.object([&] {
        write_quantiles("level", sample([](SeriesPoint reading) { return reading.value; }));
        write_quantiles("miss", miss);
        // The goal of the median run, where most runs have one.
        if (miss.size() * 2 <= courses.size()) return;
        json_.array("goal", [&] {
          json_.value(middle(sample([](SeriesPoint reading) { return reading.low; })));
          json_.value(middle(sample([](SeriesPoint reading) { return reading.high; })));
        });
      });
    }
  }

  /// A median that is one of the values, since an open end has no mean with anything.
  static float middle(const SortedSample& sample) { return static_cast<float>(sample.values()[sample.size() / 2]); }

  void write_quantiles(const char* key, const SortedSample& sample) {
    if (sample.size() == 0) return;
    json_.array(key, [&] {
      for (const double share : shown_quantiles) json_.value(static_cast<float>(sample.quantile(share)));
    });
  }

  const SweepPlan& plan_;
  const RunResults& results_;
  std::vector<Runs> variations_;
  std::vector<std::vector<ExpectationVerdict>> verdicts_;
  Json json_;
};

}  // namespace

std::string findings(const SweepPlan& plan, const RunResults& results, std::string_view title) {
  return Findings(plan, results).text(title);
}

}  // namespace tumult::tools

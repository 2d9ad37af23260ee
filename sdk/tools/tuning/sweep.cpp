// `tumult sweep`
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tumult/paths.hpp>

#include "common/files.hpp"
#include "common/opening.hpp"
#include "common/page.hpp"
#include "tuning/findings.hpp"
#include "tuning/progress.hpp"
#include "tuning/rank.hpp"
#include "tuning/spreadsheet.hpp"
#include "tuning/subcommands.hpp"

namespace tumult::tools {
namespace {

constexpr const char* swept_seeds = "1..100";

/// Makes this rank's runs that are not yet done. One that failed before is tried again.
void make_runs(const Arguments& arguments, const SweepPlan& plan, const LaunchRank& rank, const PoolOptions& pool,
               RunJournal& journal) {
  std::vector<std::size_t> wanted;
  std::size_t kept = 0;
  {
    const RunResults before = journal.read();
    for (std::size_t run = 0; run < plan.runs(); ++run) {
      if (before[run] && before[run]->failure.empty()) {
        ++kept;
      } else if (rank.owns(run)) {
        wanted.push_back(run);
      }
    }
  }
  if (kept > 0 && rank.count == 1) fmt::print(stderr, "Resuming: {} of {} runs are already done.\n", kept, plan.runs());

  Progress progress(wanted.size(), rank.count == 1 ? "runs" : "runs of the first rank's share", rank.index == 0);
  run_jobs(arguments, plan.worker_input(), pool, wanted, [&](std::size_t run, const JobAnswer& answer) {
    journal.add(run, answer.failed ? failed_result(answer.text) : answer.text);
    if (answer.failed) {
      const std::string label = plan.label(plan.variation_of(run));
      progress.report(
          fmt::format("seed {}{}{} failed: {}", plan.seed_of(run), label.empty() ? "" : " with ", label, answer.text));
    }
    progress.advance();
  });
}

void require_room_for_results(const std::filesystem::path& out) {
  if (!std::filesystem::exists(out)) return;
  if (!std::filesystem::is_directory(out)) throw Error(join("--out needs a folder, and ", to_text(out), " is a file"));
  require_room_for(to_text(out / "runs.csv"), "a sweep's table", is_runs_csv);
  require_room_for_page("sweep.html", to_text(out / "report.html"));
}

void print_what_is_left(const RunResults& results, const LaunchRank& rank) {
  std::set<std::size_t> others;
  for (std::size_t run = 0; run < results.size(); ++run) {
    if (!results[run]) others.insert(run % rank.count);
  }
  print_error(
      fmt::format("rank {} of {} has made its share. {} of {} runs are left to {}, and the last to end writes the "
                  "results. If no other rank is running, as in an interactive shell, unset {} and sweep again.",
                  rank.index, rank.count, std::count(results.begin(), results.end(), std::nullopt), results.size(),
                  others.size() > 8 ? fmt::format("{} other ranks", others.size())
                                    : fmt::format("rank{} {}", others.size() > 1 ? "s" : "", fmt::join(others, ", ")),
                  rank.variable));
}

void print_outcome(Value outcome, Value variations) {
  std::size_t widest = 0;
  for (const Value variation : variations) widest = std::max(widest, variation["label"].text().size());
  const auto figure = [](Value number) { return number ? short_number(number.number()) : "?"; };
  fmt::print("{}\n", styled(TextStyle::bold, outcome["name"].text()));
  for (std::size_t index = 0; index < variations.size(); ++index) {
    const Value each = outcome["by"].at(index);
    std::string spread =
        fmt::format("90% from {} to {}", figure(each["quantiles"].at(0)), figure(each["quantiles"].at(4)));
    if (const Value examples = each["examples"]; each["margin"].number() > 0) {
      spread += fmt::format("; lowest seed {}, highest seed {}", examples.at(0)["seed"].text(),
                            examples.at(examples.size() - 1)["seed"].text());
    }
    if (each["left_out"].integer() > 0) {
      spread += fmt::format("; no value in {} of {} runs", each["left_out"].integer(),
                            variations.at(index)["finished"].integer());
    }
    fmt::print("  {:<{}} {:>8} ± {:<8} {}\n", printable(variations.at(index)["label"].text()), widest,
               figure(each["mean"]), figure(each["margin"]), styled(TextStyle::dim, spread));
  }
}

void print_unreached(Value found) {
  for (std::size_t index = 0; index < found["variations"].size(); ++index) {
    std::map<std::string_view, std::string> never;
    for (const Value each : found["coverage"]) {
      const Value reach = each["by"].at(index);
      if (!reach || reach["runs"].number() > 0) continue;
      std::string& names = never[each["view"].text()];
      names += join(names.empty() ? "" : ", ", each["name"].text());
    }
    const std::string_view label = found["variations"].at(index)["label"].text();
    for (const auto& [view, names] : never) {
      fmt::print("{} {}\n",
                 styled(TextStyle::yellow, join(view, " never reached", label.empty() ? "" : " with ", label, ":")),
                 printable(names));
    }
  }
}

void print_ranking(Value found) {
  constexpr std::size_t most_explained = 5;
  std::size_t place = 0;
  for (const Value index : found["ranking"]) {
    const Value variation = found["variations"].at(index.integer());
    const Value expectations = variation["expectations"];
    if (expectations.size() == 0) continue;
    if (place++ == 0)
      fmt::print("{}\n", styled(TextStyle::bold,
                                found["ranking"].size() > 1 ? "Expectations, best variation first" : "Expectations"));
    std::size_t held = 0;
    std::string failures;
    for (const Value each : expectations) {
      held += each["held"].flag() ? 1 : 0;
      if (each["held"].flag() || place > most_explained) continue;
      failures += fmt::format("    {} {}\n{}\n", styled(TextStyle::red, "FAIL"), printable(each["name"].text()),
                              indented(each["explanation"].text(), 9));
    }
    fmt::print("  {} of {} hold  {}\n{}", held, expectations.size(), printable(variation["label"].text()), failures);
  }
  const Value best = found["variations"].at(found["ranking"].at(0).integer());
  fmt::print("To see a run: {} --seed SEED\n", printable(best["command"].text()));
}

void print_findings(Value found) {
  for (const Value notice : found["notices"]) {
    fmt::print("{} {}\n", styled(TextStyle::yellow, join(notice["name"].text(), ":")),
               printable(notice["help"].text()));
  }
  for (const Value outcome : found["outcomes"]) print_outcome(outcome, found["variations"]);
  print_unreached(found);
  print_ranking(found);
}

ExitStatus sweep(const Arguments& arguments) {
  if (arguments.text("out").empty()) throw Error("--out is missing: name a folder for the results");
  const std::filesystem::path out = to_path(arguments.text("out"));
  const LaunchRank rank = LaunchRank::from_environment();
  const PoolOptions pool = pool_of(arguments, rank.on_this_machine);
  const SweepPlan plan = make_plan(arguments, swept_seeds);

  require_room_for_results(out);
  RunJournal journal(plan, out / "finished", rank.index);
  make_runs(arguments, plan, rank, pool, journal);

  // Nobody waits: whichever rank ends last finds every run done.
  const RunResults results = journal.read();
  if (std::any_of(results.begin(), results.end(), [](const auto& run) { return !run; })) {
    if (rank.count == 1)
      throw std::runtime_error(join("runs have gone missing from ", to_text(out / "finished"), "; sweep again"));
    print_what_is_left(results, rank);
    return done;
  }
  const std::string found = findings(plan, results, arguments.text("SCENARIO"));
  require_room_for_results(out);
  write_whole_file(to_text(out / "runs.csv"), runs_csv(plan, results));
  write_whole_file(to_text(out / "report.html"), assemble_page("sweep.html", {{"findings", found}}));

  print_findings(Document(found));
  const TestSetup setup(plan.variations.front().description);
  if (const std::size_t left = setup.expectations.size() - setup.for_a_sweep().expectations.size(); left > 0)
    fmt::print("Expectations that need variations or records are left to `tumult test`: {}\n", left);
  const auto failed =
      std::count_if(results.begin(), results.end(), [](const auto& run) { return !run->failure.empty(); });
  fmt::print("{} runs{}: {} and {}\n", plan.runs(), failed > 0 ? fmt::format(", of which {} failed", failed) : "",
             printable(to_text(out / "runs.csv")), printable(to_text(out / "report.html")));
  return failed > 0 ? run_failed : done;
}

}  // namespace

Subcommand sweep_subcommand() {
  return {"sweep",
          {"SCENARIO"},
          "Run many seeds and variations, and compare their outcomes",
          std::vector<CommandOption>{
              {"out", "DIR", "Write runs.csv and report.html here, and resume from what is here"},
              {"seeds", "A..B", "The seeds, such as 1..1000 or 3,7,20..29 (default: 1..100)"},
              {"vary", "KEY=A,B", "Try each value at a dotted path; several give every combination", true},
              start_option()} +
              batch_options(),
          sweep,
          [](const Arguments& arguments, const WorkerInput& input) {
            return playing_job(arguments, worker_plan(arguments, swept_seeds, input), true);
          }};
}

}  // namespace tumult::tools

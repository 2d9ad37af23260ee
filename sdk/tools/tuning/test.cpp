// `tumult test`
#include <fmt/core.h>

#include <chrono>

#include "common/files.hpp"
#include "common/opening.hpp"
#include "tuning/junit.hpp"
#include "tuning/progress.hpp"
#include "tuning/subcommands.hpp"
#include "tuning/verdicts.hpp"

namespace tumult::tools {
namespace {

constexpr const char* tested_seeds = "1..20";

RunResults make_test_runs(const Arguments& arguments, const SweepPlan& plan) {
  RunResults results(plan.runs());
  Progress progress(plan.runs(), "runs");
  run_jobs(arguments, plan.worker_input(), pool_of(arguments), plan.all_runs(),
           [&](std::size_t run, const JobAnswer& answer) {
             results[run] = answer.failed ? RunResult{answer.text} : read_result(Document(answer.text));
             progress.advance();
           });
  return results;
}

/// Empty if every run finished.
std::string explain_failed_runs(const SweepPlan& plan, const RunResults& results) {
  constexpr std::size_t most_named = 3;
  std::size_t failed = 0;
  std::string named;
  for (std::size_t run = 0; run < plan.runs(); ++run) {
    if (results[run]->failure.empty() || ++failed > most_named) continue;
    named += fmt::format("\nseed {}: {}\n  {}", plan.seed_of(run), results[run]->failure,
                         plan.variation_of(run).command_for(plan.seed_of(run)));
  }
  return failed == 0 ? "" : fmt::format("{} of {} runs failed{}", failed, plan.runs(), named);
}

void add_case(TestSuite& suite, const TestCase& test, std::string_view figures = "") {
  suite.cases.push_back(test);
  if (test.failure.empty()) {
    fmt::print("  {} {}{}\n", styled(TextStyle::green, "ok  "), printable(test.name),
               figures.empty() ? "" : styled(TextStyle::dim, join(": ", figures)));
  } else {
    fmt::print("  {} {}\n{}\n", styled(TextStyle::red, "FAIL"), printable(test.name), indented(test.failure, 7));
  }
}

TestSuite test_scenario(const Arguments& arguments, const SweepPlan& plan) {
  const auto started = std::chrono::steady_clock::now();
  TestSuite suite{arguments.text("SCENARIO")};
  fmt::print("{}, {} seed{}{}\n", styled(TextStyle::bold, suite.name), plan.seeds.size(),
             plan.seeds.size() == 1 ? "" : "s",
             plan.variations.size() == 1 ? "" : fmt::format(" of {} variations", plan.variations.size()));
  flush_output();
  const RunResults results = make_test_runs(arguments, plan);
  add_case(suite, {"Every run finishes", explain_failed_runs(plan, results)});
  for (const ExpectationVerdict& verdict : judge_test(plan, results)) {
    add_case(suite, {verdict.name, verdict.held ? "" : explain(verdict)}, verdict.detail);
  }
  if (suite.cases.size() == 1) fmt::print("  The scenario has no `expect`.\n");
  suite.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  return suite;
}

ExitStatus test_scenarios(const Arguments& arguments) {
  const auto is_ours = [](std::string_view start) { return start.starts_with(junit_start); };
  if (arguments.has("junit")) require_room_for(arguments.text("junit"), "a Tumult test report", is_ours);
  // Bad content in any scenario is refused before the first run.
  std::vector<std::pair<Arguments, SweepPlan>> plans;
  for (const std::string& scenario : arguments.all("SCENARIO")) {
    const Arguments alone = arguments.with("SCENARIO", scenario);
    const Document description = World(options_of(alone)).call("describe");
    plans.emplace_back(alone, make_plan(alone, tested_seeds, description)).second.last_loaded.reset();
  }
  std::vector<TestSuite> suites;
  std::size_t passed = 0;
  std::size_t failed = 0;
  for (const auto& [alone, plan] : plans) {
    for (const TestCase& test : suites.emplace_back(test_scenario(alone, plan)).cases)
      ++(test.failure.empty() ? passed : failed);
  }
  if (arguments.has("junit")) write_whole_file(arguments.text("junit"), junit_xml(suites));
  fmt::print("{} passed, {} failed\n", passed, failed);
  return failed == 0 ? done : run_failed;
}

}  // namespace

Subcommand test_subcommand() {
  return {"test",
          {"SCENARIO..."},
          "Run many seeds, and check what each scenario says under `expect`",
          std::vector<CommandOption>{
              {"seeds", "A..B", "The seeds, such as 1..100 or 3,7,20..29 (default: the scenario's, or 1..20)"},
              {"junit", "FILE.xml", "Also write the results as JUnit XML"},
              start_option()} +
              batch_options(),
          test_scenarios,
          [](const Arguments& arguments, const WorkerInput& input) {
            return playing_job(arguments, worker_plan(arguments, tested_seeds, input), false);
          }};
}

}  // namespace tumult::tools

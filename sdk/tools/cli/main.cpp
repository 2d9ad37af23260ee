// The `tumult` program: finds the subcommand, and turns what it throws into a message and an exit status.
#include <fmt/core.h>

#include <cstdio>
#include <tumult/host.hpp>

#include "cli/subcommands.hpp"
#include "common/keys.hpp"
#include "common/system.hpp"
#include "common/terminal.hpp"
#include "common/workers.hpp"
#include "monitor/subcommands.hpp"
#include "tuning/subcommands.hpp"

namespace tumult::tools {
namespace {

std::vector<Subcommand> all_subcommands() {
  return {run_subcommand(),         play_subcommand(),       drive_subcommand(),       check_subcommand(),
          test_subcommand(),        sweep_subcommand(),      calibrate_subcommand(),   replay_subcommand(),
          report_subcommand(),      monitor_subcommand(),    keys_subcommand(),        new_subcommand(),
          plugin_list_subcommand(), plugin_new_subcommand(), plugin_check_subcommand()};
}

void print_overview(std::FILE* to) {
  fmt::print(to, "Tumult {}, a headless game-AI runtime.\n\n", tumult_version());
  for (const Subcommand& each : all_subcommands())
    fmt::print(to, "  tumult {:<24}{}\n", synopsis_of(each), each.summary);
  fmt::print(to,
             "\nSCENARIO is a file, or a shipped scenario's name. Try: tumult run station/combat\n"
             "Each subcommand has --help. Exit status: 0 done, 1 the run failed, 2 bad usage or content.\n");
}

ExitStatus dispatch(std::vector<std::string> words) {
  const bool worker = !words.empty() && words.front() == "worker";
  if (worker) words = receive_texts();
  const std::string first = words.empty() ? "" : words.front();
  const std::string first_two = words.size() > 1 ? join(first, " ", words[1]) : "";
  for (const Subcommand& each : all_subcommands()) {
    if (each.name != first && each.name != first_two) continue;
    const Arguments arguments(each, {words.begin() + (each.name == first ? 1 : 2), words.end()});
    if (worker && each.make_job != nullptr) return serve_jobs(each, arguments);
    if (!arguments.has("help")) return each.run(arguments);
    fmt::print("{}", help_of(each));
    return done;
  }
  if (first == "--version") {
    fmt::print("tumult {}\n", tumult_version());
    return done;
  }
  const bool asked = first == "help" || (!words.empty() && (words.back() == "--help" || words.back() == "-h"));
  if (!asked && !words.empty())
    print_error(
        join("there is no subcommand ", backquoted(first == "plugin" && words.size() > 1 ? first_two : first), "\n"));
  print_overview(asked ? stdout : stderr);
  return asked ? done : bad_usage;
}

}  // namespace
}  // namespace tumult::tools

int main(int count, char** words) {
  using namespace tumult::tools;
  try {
    prepare_terminal();
    const ExitStatus status = dispatch({words + 1, words + count});
    flush_output();
    return status;
  } catch (const tumult::HostError& error) {
    print_error(error.what());
    return error.status() == TUMULT_FAILED ? run_failed : bad_usage;
  } catch (const tumult::Error& error) {
    print_error(error.what());
    return bad_usage;
  } catch (const std::exception& error) {
    print_error(error.what());
    return run_failed;
  }
}

// `tumult replay`
#include <fmt/core.h>

#include <tumult/recording.hpp>

#include "cli/subcommands.hpp"
#include "common/opening.hpp"
#include "common/terminal.hpp"

namespace tumult::tools {
namespace {

void print_difference(Value difference) {
  const Tick tick = difference["tick"].integer();
  const Tick agreed = difference["agreed_at"].integer();
  fmt::print("The state first differs at tick {}", tick);
  if (agreed >= 0 && agreed + 1 < tick)
    fmt::print(" (last checked at {}; record with --hash-every 1 to narrow it)", agreed);
  fmt::print(", in:\n");
  for (const Value column : difference["columns"]) fmt::print("  {}\n", printable(column.text()));
  if (difference["columns"].size() == 0) fmt::print("  the seed, the time or the ending\n");
}

ExitStatus replay_recording(const Arguments& arguments) {
  if (arguments.has("print")) {
    for_each_record(arguments.text("RECORDING"),
                    [](const std::string& line, Value, Place) { fmt::print("{}\n", line); });
    return done;
  }
  Options options = options_of(arguments);
  options.scenario = arguments.text("scenario");
  const char* json = nullptr;
  options.pass_to(
      [&](const tumult_options* raw) { return tumult_replay(arguments.text("RECORDING").c_str(), raw, &json); });
  const Document verdict(json);
  if (verdict["release"].text() != tumult_version()) {
    fmt::print("Tumult {} made this recording, and this is {}. A fix between them may change a run.\n",
               printable(verdict["release"].text()), tumult_version());
  }
  if (!verdict["same_content"].flag()) fmt::print("The content is not what it was when this was recorded.\n");
  if (verdict["difference"]) {
    print_difference(verdict["difference"]);
    return run_failed;
  }
  fmt::print("The run repeats exactly: {} ticks, {} hashes checked.\n", verdict["ticks"].integer(),
             verdict["hashes"].integer());
  if (!verdict["finished"].flag()) fmt::print("The recording stops short; whatever made it did not finish.\n");
  return done;
}

}  // namespace

Subcommand replay_subcommand() {
  return {
      "replay",
      {"RECORDING"},
      "Run a recording again, and name the first tick and column that differ",
      content_options() +
          std::vector<CommandOption>{{"scenario", "SCENARIO", "Use this in place of the recorded path"},
                                     {"threads", "N", "Run on this many threads"},
                                     {"print", nullptr, "Run nothing, and print its lines with packed ones unpacked"}},
      replay_recording};
}

}  // namespace tumult::tools

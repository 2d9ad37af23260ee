// `tumult calibrate`
#include <fmt/core.h>

#include <set>

#include "common/files.hpp"
#include "common/opening.hpp"
#include "common/terminal.hpp"
#include "tuning/calibration.hpp"
#include "tuning/subcommands.hpp"

namespace tumult::tools {
namespace {

constexpr std::string_view calibration_heading = "# Written by `tumult calibrate`";

void require_simulation(const CalibrationTarget& target) {
  for (const Value metric : target.known["metrics"]) {
    if (!metric["sum"].flag() && !metric["from_host"].flag()) return;
  }
  throw Error("every metric comes from the game, so there is no world to fork; give a recording of it with --from");
}

/// A name as a YAML key.
std::string yaml_key(std::string_view name) {
  const auto plain = [](unsigned char letter) { return std::isalpha(letter) != 0 || letter == '_'; };
  return !name.empty() && std::all_of(name.begin(), name.end(), plain) ? std::string(name) : Json().value(name).text();
}

/// The metrics that an event declares or was found to affect.
std::set<std::string_view> metrics_touched(Value event, const MeasuredEffects& effects) {
  std::set<std::string_view> names;
  for (const Value declared : event["declared"]) names.insert(declared.key());
  for (const auto& found : effects.chaos) names.insert(found.first);
  return names;
}

std::string content_of(const CalibrationTarget& target, const Calibration& calibration) {
  std::string events;
  for (const Value event : target.known["events"]) {
    const MeasuredEffects& effects = calibration.events.find(event.key())->second;
    if (effects.occurrences == 0) continue;
    std::string chaos;
    for (const std::string_view metric : metrics_touched(event, effects)) {
      const auto found = effects.chaos.find(metric);
      chaos += join(chaos.empty() ? "" : ", ", yaml_key(metric), ": ",
                    found != effects.chaos.end() ? short_number(found->second.amount) : "0");
    }
    events += join("    ", yaml_key(event.key()), ": {chaos: {", chaos, "}}\n");
  }
  if (events.empty()) throw std::runtime_error("no event was seen to start, so nothing was written");
  return join(calibration_heading, ". Include it after the file that declares these events.\nplugins:\n  events:\n",
              events, calibration.learned.empty() ? "" : join("  director:\n    learned: ", calibration.learned, "\n"));
}

void print_comparison(std::FILE* to, const CalibrationTarget& target, const Calibration& calibration) {
  const auto line = [to](std::string_view event, std::string_view seen, std::string_view metric,
                         std::string_view declared, std::string_view measured) {
    fmt::print(to, "{:<22}{:>6}  {:<12}{:>9}  {}\n", printable(event), seen, printable(metric), declared, measured);
  };
  line("event", "seen", "metric", "declared", "measured");
  for (const Value event : target.known["events"]) {
    const MeasuredEffects& effects = calibration.events.find(event.key())->second;
    const std::set<std::string_view> metrics = metrics_touched(event, effects);
    if (effects.occurrences == 0 || metrics.empty()) {
      line(event.key(), std::to_string(effects.occurrences), "", "",
           effects.occurrences == 0 ? "never started" : "no effect");
      continue;
    }
    for (const std::string_view metric : metrics) {
      const auto found = effects.chaos.find(metric);
      std::string measured = found == effects.chaos.end() ? "no clear effect" : short_number(found->second.amount);
      if (found != effects.chaos.end() && found->second.margin > 0)
        measured += fmt::format(" ± {:.1f}", found->second.margin);
      if (found != effects.chaos.end() && found->second.kept) measured = "too few seeds to tell; kept";
      const bool first = metric == *metrics.begin();
      const Value declared = event["declared"][metric];
      line(first ? event.key() : "", first ? std::to_string(effects.occurrences) : "", metric,
           declared ? short_number(declared.number()) : "-", measured);
    }
  }
}

ExitStatus calibrate(const Arguments& arguments) {
  const bool filed = arguments.has("out");
  const auto is_calibration = [](std::string_view start) { return start.starts_with(calibration_heading); };
  if (filed) require_room_for(arguments.text("out"), "a Tumult calibration", is_calibration);
  const World world(with_seed(options_of(arguments), 0));
  const CalibrationTarget target = target_of(world, arguments);
  if (!arguments.has("from")) require_simulation(target);
  const Calibration calibration = arguments.has("from") ? calibrate_from_recordings(target, arguments.all("from"))
                                                        : calibrate_by_forking(target, arguments);
  print_comparison(filed ? stdout : stderr, target, calibration);
  const std::string content = content_of(target, calibration);
  filed ? write_whole_file(arguments.text("out"), content) : fmt::print("{}", content);
  return calibration.failed_seeds > 0 ? run_failed : done;
}

}  // namespace

CalibrationTarget target_of(const World& world, const Arguments& arguments) {
  const Document description = world.call("describe");
  bool has_events = false;
  for (const Value plugin : description["plugins"]) has_events = has_events || plugin["name"].text() == "events";
  if (!has_events) throw Error("there is nothing to calibrate: the scenario has no `events`");
  CalibrationTarget target{
      arguments.text("director", std::string(world.text(world.column<Symbol>("directors", "name").read()[0]))), {}};
  target.known = world.call("director.learned", target.params());
  return target;
}

Subcommand calibrate_subcommand() {
  return {
      "calibrate",
      {"SCENARIO"},
      "Measure what each event really does, and write that as content",
      std::vector<CommandOption>{{"out", "FILE", "Write the content here (default: standard output)"},
                                 {"from", "RECORDING", "Learn from recordings of the game, in place of forking", true},
                                 {"director", "NAME", "Whose measurements to use (default: the first director's)"},
                                 {"seeds", "A..B", "The rounds to fork (default: 1..20)"},
                                 {"watch", "TIME", "How long to follow each fork (default: 12 measurements)"}} +
          batch_options(),
      calibrate,
      forking_job};
}

}  // namespace tumult::tools

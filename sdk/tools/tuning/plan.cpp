// Reads --seeds and --vary, and loads each variation once.
#include "tuning/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "common/files.hpp"
#include "common/opening.hpp"
#include "common/settings.hpp"
#include "common/system.hpp"
#include "common/terminal.hpp"
#include "tuning/choices.hpp"
#include "tuning/condition_checks.hpp"
#include "tuning/expectations.hpp"

namespace tumult::tools {
namespace {

constexpr std::size_t most_runs = 1'000'000;
constexpr std::size_t most_variations = 1000;

std::uint64_t read_seed(std::string_view text, std::string_view all) {
  std::uint64_t seed = 0;
  const auto read = std::from_chars(text.data(), text.data() + text.size(), seed);
  if (read.ec != std::errc() || read.ptr != text.data() + text.size() || seed > largest_seed) {
    throw Error(join("`--seeds` and `test.seeds` need whole numbers or ranges, such as 1..100 or 3,7,20..29, not ",
                     backquoted(all)));
  }
  return seed;
}

/// Reads "1..100", "7" or "1,5,10..20".
std::vector<std::uint64_t> parse_seeds(std::string_view text) {
  std::vector<std::uint64_t> seeds;
  for (const std::string& range : split_choices(text)) {
    const std::size_t dots = range.find("..");
    const std::uint64_t first = read_seed(range.substr(0, dots), text);
    const std::uint64_t last = dots == std::string::npos ? first : read_seed(range.substr(dots + 2), text);
    if (last < first) throw Error(join("--seeds ", range, " runs backwards"));
    if (seeds.size() + (last - first) >= most_runs) throw Error(fmt::format("--seeds may name at most {}", most_runs));
    for (std::uint64_t seed = first; seed <= last; ++seed) seeds.push_back(seed);
  }
  std::sort(seeds.begin(), seeds.end());
  seeds.erase(std::unique(seeds.begin(), seeds.end()), seeds.end());
  return seeds;
}

/// Multiplies the plan's variations by the choices in "KEY=A,B".
void vary(SweepPlan& plan, const std::string& varied) {
  const std::size_t equals = varied.find('=');
  if (equals == 0 || equals == std::string::npos) throw Error(join("--vary needs KEY=A,B, not ", backquoted(varied)));
  const std::string key = varied.substr(0, equals);
  const std::vector<std::string> choices = split_choices(std::string_view(varied).substr(equals + 1));
  if (key == "seed") throw Error("give seeds with --seeds, not --vary");
  if (std::count(plan.keys.begin(), plan.keys.end(), key) != 0) throw Error(join("--vary names ", key, " twice"));
  const std::set<std::string> distinct(choices.begin(), choices.end());
  if (distinct.size() != choices.size() || distinct.contains("")) {
    throw Error(join("--vary ", varied, " has a value that is empty or given twice"));
  }
  if (plan.variations.size() * choices.size() > most_variations) {
    throw Error(fmt::format("a sweep may have at most {} variations", most_variations));
  }
  plan.keys.push_back(key);
  std::vector<Variation> multiplied;
  for (const Variation& variation : plan.variations) {
    for (const std::string& choice : choices) {
      Variation& copy = multiplied.emplace_back(variation);
      copy.values.push_back(choice);
      copy.options.settings.push_back(join(key, "=", choice));
    }
  }
  plan.variations = std::move(multiplied);
}

std::vector<Variation> variations_of(const TestSetup& setup, const Options& options) {
  std::vector<Variation> variations;
  for (const NamedVariation& each : setup.variations) {
    std::vector<std::string>& settings = variations.emplace_back(Variation{{}, options, each.name}).options.settings;
    settings.insert(settings.end(), each.settings.begin(), each.settings.end());
  }
  return variations;
}

SweepPlan read_plan(const Arguments& arguments, const char* usual_seeds, const Document& tested) {
  const TestSetup setup(tested);
  SweepPlan plan{parse_seeds(arguments.text("seeds", setup.seeds.empty() ? usual_seeds : setup.seeds)),
                 {},
                 variations_of(setup, options_of(arguments)),
                 tested};
  for (const std::string& each : arguments.all("vary")) vary(plan, each);
  if (plan.runs() > most_runs)
    throw Error(fmt::format("a sweep may have at most {} runs, not {}", most_runs, plan.runs()));
  return plan;
}

void describe_variation(const Arguments& arguments, const World& world, Variation& variation) {
  variation.last_tick = last_tick(arguments, world);
  if (variation.last_tick == INT64_MAX) throw Error("the scenario has no `duration`; give it one, or give --until");
  if (world.tick() > 0 && (world.tick() >= variation.last_tick || world.ended())) {
    throw Error("the save is at the run's end, so there is nothing left to run; --until counts from the world's start");
  }
  variation.description = world.call("describe");
}

void write_command(const Arguments& arguments, Variation& variation) {
  variation.command = "tumult run " + shell_word(variation.options.scenario);
  for (const std::string& folder : variation.options.plugin_folders)
    variation.command += " --plugin-path " + shell_word(folder);
  for (const std::string& setting : variation.options.settings) {
    if (!setting.starts_with("expect")) variation.command += " --set " + shell_word(setting);
  }
  if (arguments.has("load")) variation.command += " --load " + shell_word(arguments.text("load"));
  if (arguments.has("until")) variation.until = " --until " + shell_word(arguments.text("until"));
}

}  // namespace

std::string SweepPlan::label(const Variation& variation) const {
  std::string text;
  for (std::size_t index = 0; index < keys.size(); ++index) {
    const std::string last = keys[index].substr(keys[index].rfind('.') + 1);
    const auto ends_alike = [&](const std::string& key) { return key == last || key.ends_with("." + last); };
    const bool plain = std::count_if(keys.begin(), keys.end(), ends_alike) == 1;
    text += join(text.empty() ? "" : ", ", plain ? last : keys[index], "=", variation.values[index]);
  }
  return text;
}

std::vector<CommandOption> batch_options() {
  return std::vector<CommandOption>{
             {"until", "TIME", "Stop each run here (default: the scenario's duration)"},
             {"jobs", "N", "Make this many runs at once (default: one for each core)"},
             {"timeout", "TIME", "Fail a run that takes longer than this in real time (default: none)"}} +
         content_options();
}

PoolOptions pool_of(const Arguments& arguments, unsigned neighbours) {
  constexpr std::uint64_t most_jobs = 1000;
  return {static_cast<unsigned>(arguments.whole("jobs", usable_cores(neighbours), 1, most_jobs)),
          arguments.seconds("timeout", 0)};
}

std::string Variation::command_for(std::uint64_t seed, std::optional<double> time) const {
  return fmt::format("{}{} --seed {}", command, time ? join(" --until ", Json().value(*time).text(), "s") : until,
                     seed);
}

std::vector<std::size_t> SweepPlan::all_runs() const {
  std::vector<std::size_t> all(runs());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

WorkerInput SweepPlan::worker_input() const {
  WorkerInput input = content.worker_input();
  input.push_back(Json().value(Value(tested)).text());
  input.push_back(save);
  return input;
}

World SweepPlan::start_run(std::size_t run) const {
  World world(content.applied_to(with_seed(variation_of(run).options, seed_of(run))));
  if (save.empty()) return world;
  world.load(save);
  reseed(world, seed_of(run));
  return world;
}

CommandOption start_option() {
  return {"load", "SAVE", "Start every run from this save, each with its own luck from there"};
}

SweepPlan worker_plan(const Arguments& arguments, const char* usual_seeds, const WorkerInput& input) {
  SweepPlan plan = read_plan(arguments, usual_seeds, Document(input.at(input.size() - 2)));
  plan.content = FrozenContent(input);
  plan.save = input.back();
  return plan;
}

void load_variation(const Arguments& arguments, SweepPlan& plan, std::size_t run) {
  Variation& variation = plan.variations[run / plan.seeds.size()];
  if (variation.description) return;
  const auto world = std::make_shared<World>(plan.start_run(run));
  plan.content.require_same_plugins(world->call("describe"));
  describe_variation(arguments, *world, variation);
  plan.last_loaded = world;
}

SweepPlan make_plan(const Arguments& arguments, const char* usual_seeds, const Document& tested) {
  SweepPlan plan = read_plan(arguments, usual_seeds, tested);
  const std::string save_file = arguments.text("load");
  if (arguments.has("load")) plan.save = read_whole_file(save_file);
  std::set<std::string> warned{""};
  const auto warn_of = [&warned](const std::vector<std::string>& warnings) {
    for (const std::string& each : warnings) {
      if (warned.insert(each).second) print_error(each);
    }
  };
  for (Variation& variation : plan.variations) {
    const Options options = with_seed(variation.options, plan.seeds.front());
    plan.last_loaded = std::make_shared<World>(options);
    const World& world = *plan.last_loaded;
    require_settings_to_matter(options, world.call("describe"));
    warn_of({world.warnings()});
    if (arguments.has("load")) {
      const std::string account = join(save_file, ": ", describe_load(world, [&] { world.load_file(save_file); }));
      if (warned.insert(account).second) print_error(account);
    }
    describe_variation(arguments, world, variation);
    const TestSetup setup(variation.description);
    const ExpectationWatch checked(world, setup, variation.name);
    if (!tested) warn_of(check_conditions({&variation, 1}, setup.for_a_sweep()));
    write_command(arguments, variation);
    Json parts;
    parts.value(tumult_version()).value(variation.last_tick).list(variation.options.settings);
    parts.value(plan.content.freeze(variation.description)).value(std::hash<std::string>()(plan.save));
    variation.fingerprint = fmt::format("{:016x}", static_cast<tumult_symbol>(symbol(parts.text())));
  }
  if (tested) warn_of(check_conditions(plan.variations, TestSetup(tested)));
  return plan;
}

std::vector<std::string> check_tests(const Options& options, const World& world) {
  const TestSetup setup(world.call("describe"));
  if (!setup.seeds.empty()) parse_seeds(setup.seeds);
  std::vector<Variation> variations = variations_of(setup, options);
  for (Variation& variation : variations) {
    std::optional<World> varied;
    const World& its = variation.name == own_runs ? world : varied.emplace(variation.options);
    variation.description = its.call("describe");
    if (varied) require_settings_to_matter(variation.options, variation.description);
    const ExpectationWatch checked(its, setup, variation.name);
  }
  return check_conditions(variations, setup);
}

Options with_seed(Options options, std::uint64_t seed) {
  options.settings.push_back("seed=" + std::to_string(seed));
  options.threads = 1;
  return options;
}

}  // namespace tumult::tools

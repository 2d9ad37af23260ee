// What a sweep is to run: every variation with every seed.
#pragma once

#include <optional>
#include <tumult/host.hpp>

#include "common/workers.hpp"
#include "tuning/frozen_content.hpp"
#include "tuning/test_setup.hpp"

namespace tumult::tools {

struct Variation {
  std::vector<std::string> values;  ///< One for each varied key, as typed.
  Options options;
  /// In a test, what expectations call its runs.
  std::string name{own_runs};
  Tick last_tick = 0;
  Document description{};
  /// Stands for all that decides its results, bar the seed. Finished runs are filed under it.
  std::string fingerprint{};
  /// The `tumult run` that repeats one of its runs, short of the seed and of `until`, which is " --until TIME" or
  /// empty.
  std::string command{};
  std::string until{};

  /// The whole command, which stops at `time` if that is given.
  std::string command_for(std::uint64_t seed, std::optional<double> time = {}) const;
};

struct SweepPlan {
  std::vector<std::uint64_t> seeds;
  std::vector<std::string> keys;
  std::vector<Variation> variations;
  /// In a test, the scenario's own description, which gives the variations.
  Document tested{};
  FrozenContent content{};
  std::string save{};  ///< What every run starts from, if not the scenario's start.
  /// While a world lives its plugins stay loaded, so that no run has to load them again.
  std::shared_ptr<const World> last_loaded{};

  /// Runs are numbered by variation, then by seed.
  std::size_t runs() const { return variations.size() * seeds.size(); }
  const Variation& variation_of(std::size_t run) const { return variations[run / seeds.size()]; }
  std::uint64_t seed_of(std::size_t run) const { return seeds[run % seeds.size()]; }
  std::vector<std::size_t> all_runs() const;
  WorkerInput worker_input() const;
  /// In a worker, a run's world at its start.
  World start_run(std::size_t run) const;
  /// "policy=greedy, gap=2min", with as little of each key as tells it from the others.
  std::string label(const Variation& variation) const;
};

/// --until, --jobs and --timeout, and the options of content.
std::vector<CommandOption> batch_options();
/// --load.
CommandOption start_option();
/// `neighbours` is how many such programs share this machine.
PoolOptions pool_of(const Arguments& arguments, unsigned neighbours = 1);

/// In a worker: the plan that `make_plan` made. No variation is loaded yet.
SweepPlan worker_plan(const Arguments& arguments, const char* usual_seeds, const WorkerInput& input);
/// In a worker: fills in the description and the last tick of a run's variation, unless that is done.
void load_variation(const Arguments& arguments, SweepPlan& plan, std::size_t run);
/// From --seeds, --vary and --until, and for a test from the description of the scenario `tested`. Loads every
/// variation, so that bad content is refused before any run.
SweepPlan make_plan(const Arguments& arguments, const char* usual_seeds, const Document& tested = {});
/// Throws if `tumult test` would refuse this world's `expect` or `test`, and otherwise gives its warnings.
std::vector<std::string> check_tests(const Options& options, const World& world);

/// The options for one run.
Options with_seed(Options options, std::uint64_t seed);

}  // namespace tumult::tools

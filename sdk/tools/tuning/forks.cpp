// Calibration by experiment. An event's effect on a metric is the widest gap that opens, on average, between a world
// with it and the same world without, while the director sends nothing else.
#include <fmt/core.h>

#include "tuning/calibration.hpp"
#include "tuning/progress.hpp"

namespace tumult::tools {
namespace {

constexpr Tick moments_per_round = 6;
constexpr double usual_measurements_watched = 12;
constexpr double most_looks = 20;
/// An undeclared effect is reported once it is this many scales, and twice its margin.
constexpr double least_side_effect = 0.1;

/// Each metric's level at each look after a fork.
using MetricCurves = std::vector<std::vector<double>>;

struct ForkTrial {
  /// How much there was for a helpful event to help with; 0 for any other event.
  double need;
  MetricCurves gaps;
};

class ForkExperiment {
 public:
  ForkExperiment(const CalibrationTarget& target, const SweepPlan& plan, const Arguments& arguments)
      : target_(target), plan_(plan) {
    for (const Value metric : target.known["metrics"]) {
      if (!metric["sum"].flag()) metrics_.push_back(metric);
    }
    const double every = target.known["every"].number();
    const double watch = arguments.seconds("watch", usual_measurements_watched * every);
    const double stride = every * std::max(1.0, std::ceil(watch / every / most_looks));
    looks_ = std::max<Tick>(1, std::llround(watch / stride));
    stride_ = std::llround(stride / plan.variations.front().description["tick"].number());
  }

  /// One seed's trials, as a JSON list of [event, need, gaps].
  std::string try_seed(std::size_t run) const {
    const Variation& variation = plan_.variation_of(run);
    const World round = plan_.start_run(run);
    const World fork = round.fork();
    fork.subscribe("event.start");
    Json json;
    json.array([&] {
      for (Tick moment = 1; moment <= moments_per_round; ++moment) {
        round.step(static_cast<std::uint64_t>(variation.last_tick * moment / (moments_per_round + 1) - round.tick()));
        if (!round.ended()) try_events(round, fork, json);
      }
    });
    return json.text();
  }

  MeasuredEffects judge(Value event, std::vector<ForkTrial> trials) const {
    // Medicine does nothing when nobody is hurt, and a director would not send it then.
    std::stable_sort(trials.begin(), trials.end(),
                     [](const ForkTrial& one, const ForkTrial& other) { return one.need > other.need; });
    const double enough = trials.empty() ? 0 : trials[(trials.size() - 1) / 4].need;
    std::erase_if(trials, [enough](const ForkTrial& trial) { return trial.need < enough; });

    MeasuredEffects effects{trials.size()};
    for (std::size_t metric = 0; metric < metrics_.size() && !trials.empty(); ++metric) {
      const EffectEstimate widest = widest_gap(trials, metric);
      const double size = std::abs(widest.amount);
      const Value declared = event["declared"][metrics_[metric].key()];
      const bool clear =
          declared ? size > 0 && !(size <= widest.margin)
                   : size > 2 * widest.margin && size >= least_side_effect * metrics_[metric]["scale"].number();
      if (clear) {
        effects.chaos.emplace(metrics_[metric].key(), widest);
      } else if (declared && std::abs(declared.number() - widest.amount) <= widest.margin) {
        effects.chaos.emplace(metrics_[metric].key(), EffectEstimate{.amount = declared.number(), .kept = true});
      }
    }
    return effects;
  }

 private:
  void try_events(const World& round, const World& fork, Json& json) const {
    const std::string moment(round.save());
    rewind(fork, moment);
    const MetricCurves without = follow(fork);
    for (const Value event : target_.known["events"]) {
      const auto naming = [&](Json& params) { params.field("event", event.key()); };
      rewind(fork, moment);
      // Its effects may rely on its `if`. Its other gates only pace a round.
      if (!fork.call("director.why_not", target_.params(naming))["possible"].flag()) continue;
      const Document forced =
          fork.call("director.force",
                    target_.params([&](Json& params) { naming(params.field("size", 1).field("warning", false)); }));
      const MetricCurves with = follow(fork);
      const std::vector<Document> starts = fork.poll();
      const auto is_it = [&](Value start) { return start["id"].id() == forced["id"].id(); };
      if (std::none_of(starts.begin(), starts.end(), is_it)) continue;
      json.array([&] { write_gaps(json.value(event.key()).value(need_for(round, event)), with, without); });
    }
  }

  static void write_gaps(Json& json, const MetricCurves& with, const MetricCurves& without) {
    json.array([&] {
      for (std::size_t metric = 0; metric < with.size(); ++metric) {
        json.array([&] {
          for (std::size_t look = 0; look < with[metric].size(); ++look)
            json.value(with[metric][look] - without[metric][look]);
        });
      }
    });
  }

  static void rewind(const World& fork, std::string_view moment) {
    fork.load(moment);
    for (const Symbol name : fork.column<Symbol>("directors", "name").read().all()) {
      Json params;
      fork.call("director.suspend", params.object([&] { params.field("director", fork.text(name)); }).text());
    }
    fork.poll();
  }

  MetricCurves follow(const World& fork) const {
    MetricCurves course(metrics_.size());
    for (Tick look = 0; look < looks_; ++look) {
      fork.step(static_cast<std::uint64_t>(stride_));
      for (std::size_t metric = 0; metric < metrics_.size(); ++metric)
        course[metric].push_back(level(fork, metrics_[metric]));
    }
    return course;
  }

  double level(const World& world, Value metric) const {
    const auto names = world.column<Symbol>("directors", "name").read().all();
    const auto row = std::find(names.begin(), names.end(), symbol(target_.director));
    if (row == names.end()) throw Error(join("the director ", backquoted(target_.director), " was removed"));
    return world.column<double>("directors", std::string(metric.key())).read()[row - names.begin()];
  }

  double need_for(const World& world, Value event) const {
    double harm = 0;
    double need = 0;
    for (const Value metric : metrics_) {
      const double scale = metric["scale"].number();
      const double declared = event["declared"][metric.key()].number() / scale;
      harm += declared;
      need -= declared * level(world, metric) / scale;
    }
    return harm < 0 ? need : 0;
  }

  EffectEstimate widest_gap(const std::vector<ForkTrial>& trials, std::size_t metric) const {
    EffectEstimate widest{0};
    for (Tick look = 0; look < looks_; ++look) {
      const SortedSample sample =
          sample_of(trials.size(), [&](std::size_t trial) { return trials[trial].gaps[metric][look]; });
      if (std::abs(sample.mean()) > std::abs(widest.amount)) widest = {sample.mean(), sample.margin()};
    }
    return widest;
  }

  const CalibrationTarget& target_;
  const SweepPlan& plan_;
  std::vector<Value> metrics_;
  Tick looks_;
  Tick stride_;
};

ForkTrial read_trial(Value json) {
  ForkTrial trial{json.at(1).number(), {}};
  for (const Value metric : json.at(2)) {
    std::vector<double>& gaps = trial.gaps.emplace_back();
    for (const Value gap : metric) gaps.push_back(gap.number());
  }
  return trial;
}

}  // namespace

Job forking_job(const Arguments& arguments, const WorkerInput& input) {
  SweepPlan plan = worker_plan(arguments, "1..20", input);
  load_variation(arguments, plan, 0);
  return [&arguments, plan, target = target_of(*plan.last_loaded, arguments)](std::size_t run) {
    return ForkExperiment(target, plan, arguments).try_seed(run);
  };
}

Calibration calibrate_by_forking(const CalibrationTarget& target, const Arguments& arguments) {
  const SweepPlan plan = make_plan(arguments, "1..20");
  const ForkExperiment experiment(target, plan, arguments);
  Calibration calibration;
  // Filed by seed, so that the order in which workers finish changes nothing.
  std::vector<std::string> answers(plan.runs(), "[]");
  Progress progress(plan.runs(), "seeds");
  run_jobs(arguments, plan.worker_input(), pool_of(arguments), plan.all_runs(),
           [&](std::size_t run, const JobAnswer& answer) {
             if (answer.failed) {
               progress.report(fmt::format("seed {} failed: {}", plan.seed_of(run), answer.text));
               ++calibration.failed_seeds;
             } else {
               answers[run] = answer.text;
             }
             progress.advance();
           });

  std::map<std::string, std::vector<ForkTrial>> trials;
  for (const std::string& answer : answers) {
    const Document listed(answer);
    for (const Value trial : listed) trials[std::string(trial.at(0).text())].push_back(read_trial(trial));
  }
  for (const Value event : target.known["events"]) {
    calibration.events.emplace(event.key(), experiment.judge(event, std::move(trials[std::string(event.key())])));
  }
  return calibration;
}

}  // namespace tumult::tools

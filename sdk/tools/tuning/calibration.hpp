// What events really do, found in one of two ways.
#pragma once

#include <map>

#include "common/workers.hpp"
#include "tuning/plan.hpp"
#include "tuning/statistics.hpp"

namespace tumult::tools {

/// The scenario's director, as `director.learned` describes it.
struct CalibrationTarget {
  std::string director;
  Document known;

  /// The parameters of a command for this director. `more(Json&)` adds to them.
  template <class More>
  std::string params(More more) const {
    Json json;
    return json.object([&] { more(json.field("director", director)); }).text();
  }
  std::string params() const {
    return params([](Json&) {});
  }
};

struct EffectEstimate {
  double amount;
  double margin = missing;  ///< Half the width of its 95% confidence interval.
  bool kept = false;        ///< It is the declared amount, which the trials could not tell from nothing.
};

struct MeasuredEffects {
  std::size_t occurrences = 0;  ///< With none, nothing is known of the event.
  std::map<std::string, EffectEstimate, std::less<>> chaos{};
};

struct Calibration {
  std::map<std::string, MeasuredEffects, std::less<>> events{};
  std::string learned{};  ///< The director's setting of that name, as JSON, if there is one to give.
  std::size_t failed_seeds = 0;
};

/// Throws if the scenario has no events.
CalibrationTarget target_of(const World& world, const Arguments& arguments);

/// At several moments of each seed's round, runs on for --watch with each event and with none.
Calibration calibrate_by_forking(const CalibrationTarget& target, const Arguments& arguments);
/// The trials of one of those seeds.
Job forking_job(const Arguments& arguments, const WorkerInput& input);

/// Shows the measurements and events of recordings to a director that only learns.
Calibration calibrate_from_recordings(const CalibrationTarget& target, const std::vector<std::string>& recordings);

}  // namespace tumult::tools

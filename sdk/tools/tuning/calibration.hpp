// What events really do, found in one of two ways.
#pragma once

#include <map>

#include "cli/workers.hpp"
#include "plan.hpp"
#include "statistics.hpp"

namespace tumult::cli {

/// The scenario's director, as `director.learned` describes it.
struct Subject {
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

struct Estimate {
  double amount;
  double margin = missing;  ///< Half the width of its 95% confidence interval.
  bool kept = false;        ///< It is the declared amount, which the trials could not tell from nothing.
};

struct EventEffects {
  std::size_t occurrences = 0;  ///< With none, nothing is known of the event.
  std::map<std::string, Estimate, std::less<>> chaos{};
};

struct Calibration {
  std::map<std::string, EventEffects, std::less<>> events{};
  std::string learned{};  ///< The director's setting of that name, as JSON, if there is one to give.
  std::size_t failed_seeds = 0;
};

/// At several moments of each seed's round, runs on for `watch` seconds with each event and with none.
Calibration calibrate_by_forking(const Subject& subject, const Plan& plan, const Workers& workers, double watch);

/// Shows the measurements and events of recordings to a director that only learns.
Calibration calibrate_from_recordings(const Subject& subject, const std::vector<std::string>& recordings);

}  // namespace tumult::cli

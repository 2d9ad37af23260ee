// A plugin that passes time for every agent through the needs' interface.
#include <numeric>
#include <tumult/plugin.hpp>
#include <tumult/services/needs.hpp>

struct Absence {
  explicit Absence(tumult::Setup& setup) : agents(setup.rows_of("agents")) {
    setup.command({"absence.pass", "Passes time out of sight", {{"for", "duration", "How long"}}},
                  [this](tumult::Call& call, tumult::Value params, tumult::Json&) {
                    std::vector<tumult::Row> rows(agents.rows());
                    std::iota(rows.begin(), rows.end(), 0);
                    needs.catch_up(call, rows, std::vector(rows.size(), params["for"].number()).data());
                  });
  }
  void connect(tumult::Setup& setup) { needs = tumult::Needs(setup); }

  tumult::Table agents;
  tumult::Needs needs;
};

TUMULT_PLUGIN("absence", Absence, "Passes time for agents' needs", "needs")

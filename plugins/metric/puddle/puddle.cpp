// Mess: what is on the floor, weighed by how nasty it is.
#include <algorithm>
#include <map>
#include <tumult/kinds/metric.hpp>

namespace tumult::puddle {

struct PuddleMetric {
  MetricSetup& setup;

  std::string table = setup.word("table", "puddles", "The table with the columns `substance` and `quantity`");
  Read<Symbol> substance = setup.read<Symbol>(table, "substance");
  Read<float> quantity = setup.read<float>(table, "quantity");
  float usual_cost = setup.number("usual_cost", 0.1, "Mess from each unit of a substance that `costs` leaves out");
  std::map<Symbol, float> costs;
  Chaos mess = setup.chaos("Mess", {.scale = 100});

  explicit PuddleMetric(MetricSetup& given) : setup(given) {
    for (const Value cost : setup.setting({"costs", "map of number 0..", "Mess from each unit, by substance",
                                           "{water: 0.02, blood: 0.2, lube: 0.3}"})) {
      costs[symbol(cost.key())] = cost.real();
      setup.name("substance", cost.key());
    }
    setup.name_set("substance", true);
  }

  void measure(Measurement& out) const {
    for (Row row = 0; row < quantity.table().rows(); ++row) {
      const auto cost = costs.find(substance[row]);
      out.add(mess, std::max(quantity[row], 0.0F) * (cost != costs.end() ? cost->second : usual_cost));
    }
  }
};

}  // namespace tumult::puddle

TUMULT_METRIC("puddle", tumult::puddle::PuddleMetric,
              "Measures Mess from the size of puddles and what they are made of")

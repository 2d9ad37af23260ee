// Hunger and Thirst among the living.
#include <tumult/kinds/metric.hpp>

namespace tumult::food {

struct FoodMetric {
  MetricSetup& setup;

  std::string table = setup.word("table", "crew", "The table with the columns `hunger`, `thirst` and `alive`");
  Read<float> hunger = setup.read<float>(table, "hunger");
  Read<float> thirst = setup.read<float>(table, "thirst");
  Read<bool> alive = setup.read<bool>(table, "alive");

  float peckish_at = setup.number("peckish_at", 50, "The hunger or thirst from which someone is peckish");
  float starving_at = setup.number("starving_at", 80, "The hunger or thirst from which someone is starving");
  float if_peckish = setup.number("if_peckish", 2, "Chaos from each peckish person");
  float if_starving = setup.number("if_starving", 5, "Chaos from each starving person");

  Chaos hungry = setup.chaos("Hunger", {.scale = 50});
  Chaos thirsty = setup.chaos("Thirst", {.scale = 50});

  explicit FoodMetric(MetricSetup& given) : setup(given) {}

  float chaos_of(float need) const {
    if (need >= starving_at) return if_starving;
    return need >= peckish_at ? if_peckish : 0;
  }

  void measure(Measurement& out) const {
    for (Row row = 0; row < alive.table().rows(); ++row) {
      if (!alive[row]) continue;
      out.add(hungry, chaos_of(hunger[row]));
      out.add(thirsty, chaos_of(thirst[row]));
    }
  }
};

}  // namespace tumult::food

TUMULT_METRIC("food", tumult::food::FoodMetric,
              "Measures Hunger and Thirst from how many people are peckish or starving")

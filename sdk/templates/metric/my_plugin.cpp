#include <tumult/kinds/metric.hpp>

// Litter makes a mess, and rotten litter makes more.
struct LitterMetric {
  tumult::Read<float> age;
  tumult::Chaos mess;
  float rots_after;

  // Asking for a column or a setting is what declares it.
  explicit LitterMetric(tumult::MetricSetup& setup)
      : age(setup.read<float>("litter", "age")),
        mess(setup.chaos("Mess", {.scale = 10})),
        rots_after(setup.seconds("rots_after", 300, "Age at which litter counts triple")) {}

  // Called whenever the director measures.
  void measure(tumult::Measurement& out) const {
    for (const float seconds : age.all()) out.add(mess, seconds > rots_after ? 3 : 1);
  }
};

TUMULT_METRIC("my_plugin", LitterMetric, "Measures the mess that litter makes")

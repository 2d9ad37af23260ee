// Anomaly: how many there are, and how far out of control.
#include <tumult/kinds/metric.hpp>

namespace tumult::anomaly {

struct AnomalyMetric {
  MetricSetup& setup;

  std::string table = setup.word("table", "anomalies", "The table with the columns `severity` and `growing`");
  Read<float> severity = setup.read<float>(table, "severity");
  Read<bool> growing = setup.read<bool>(table, "growing");
  float each = setup.number("each", 10, "Chaos from any anomaly");
  float severe_above = setup.number("severe_above", 0.8, "The severity past which an anomaly is severe");
  float if_severe = setup.number("if_severe", 20, "Further chaos from a severe anomaly");
  float if_growing = setup.number("if_growing", 40, "Further chaos from a growing anomaly");
  Chaos anomaly = setup.chaos("Anomaly", {.scale = 50});

  explicit AnomalyMetric(MetricSetup& given) : setup(given) {}

  void measure(Measurement& out) const {
    for (Row row = 0; row < severity.table().rows(); ++row) {
      out.add(anomaly, each + (severity[row] > severe_above ? if_severe : 0) + (growing[row] ? if_growing : 0));
    }
  }
};

}  // namespace tumult::anomaly

TUMULT_METRIC("anomaly", tumult::anomaly::AnomalyMetric,
              "Measures Anomaly from how many there are, how severe, and whether they grow")

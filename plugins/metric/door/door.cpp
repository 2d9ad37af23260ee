// Security, Atmos and Power, with doors standing in for a survey of the whole station.
#include <algorithm>
#include <tumult/kinds/metric.hpp>

namespace tumult::door {

struct DoorMetric {
  MetricSetup& setup;

  std::string table = setup.word(
      "table", "doors", "The table with the flags `firelock`, `hacked`, `powered`, `sees_fire` and `sees_pressure`");
  Read<bool> firelock = setup.read<bool>(table, "firelock");
  Read<bool> hacked = setup.read<bool>(table, "hacked");
  Read<bool> powered = setup.read<bool>(table, "powered");
  Read<bool> sees_fire = setup.read<bool>(table, "sees_fire");
  Read<bool> sees_pressure = setup.read<bool>(table, "sees_pressure");

  float all_hacked = setup.number("all_hacked", 200, "Security when every airlock is hacked");
  float all_fire = setup.number("all_fire", 400, "Atmos when every firelock sees fire");
  float all_pressure = setup.number("all_pressure", 200, "Atmos when every firelock sees bad pressure, and no fire");
  float all_unpowered = setup.number("all_unpowered", 100, "Power when no door has power");

  Chaos security = setup.chaos("Security", {.scale = 30, .high = all_hacked});
  Chaos atmos = setup.chaos("Atmos", {.scale = 60, .high = std::max(all_fire, all_pressure)});
  Chaos power = setup.chaos("Power", {.scale = 25, .high = all_unpowered});

  explicit DoorMetric(MetricSetup& given) : setup(given) {}

  void measure(Measurement& out) const {
    const Row doors = firelock.table().rows();
    Row firelocks = 0;
    double insecure = 0;
    double alarms = 0;
    double dark = 0;
    for (Row door = 0; door < doors; ++door) {
      if (!powered[door]) dark += all_unpowered;
      if (!firelock[door]) {
        if (hacked[door]) insecure += all_hacked;
        continue;
      }
      ++firelocks;
      if (sees_fire[door] || sees_pressure[door]) alarms += sees_fire[door] ? all_fire : all_pressure;
    }
    if (doors > firelocks) out.add(security, insecure / (doors - firelocks));
    if (firelocks > 0) out.add(atmos, alarms / firelocks);
    if (doors > 0) out.add(power, dark / doors);
  }
};

}  // namespace tumult::door

TUMULT_METRIC("door", tumult::door::DoorMetric,
              "Measures Security, Atmos and Power from the shares of doors that are in trouble")

// Security, Atmos and Power, with doors standing in for a survey of the whole station.
#include <algorithm>
#include <tumult/kinds/metric.hpp>

namespace {

struct DoorMetric {
  tumult::MetricSetup& setup;

  std::string table = setup.word(
      "table", "doors", "The table with the flags `firelock`, `hacked`, `powered`, `sees_fire` and `sees_pressure`");
  tumult::Read<bool> firelock = setup.read<bool>(table, "firelock");
  tumult::Read<bool> hacked = setup.read<bool>(table, "hacked");
  tumult::Read<bool> powered = setup.read<bool>(table, "powered");
  tumult::Read<bool> sees_fire = setup.read<bool>(table, "sees_fire");
  tumult::Read<bool> sees_pressure = setup.read<bool>(table, "sees_pressure");

  float all_hacked = setup.number("all_hacked", 200, "Security when every airlock is hacked");
  float all_fire = setup.number("all_fire", 400, "Atmos when every firelock sees fire");
  float all_pressure = setup.number("all_pressure", 200, "Atmos when every firelock sees bad pressure, and no fire");
  float all_unpowered = setup.number("all_unpowered", 100, "Power when no door has power");

  tumult::Chaos security = setup.chaos("Security", {.scale = 30, .high = all_hacked});
  tumult::Chaos atmos = setup.chaos("Atmos", {.scale = 60, .high = std::max(all_fire, all_pressure)});
  tumult::Chaos power = setup.chaos("Power", {.scale = 25, .high = all_unpowered});

  explicit DoorMetric(tumult::MetricSetup& given) : setup(given) {}

  void measure(tumult::Measurement& out) const {
    const tumult::Row doors = firelock.table().rows();
    tumult::Row firelocks = 0;
    double insecure = 0;
    double alarms = 0;
    double dark = 0;
    for (tumult::Row door = 0; door < doors; ++door) {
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

}  // namespace

TUMULT_METRIC("door", DoorMetric, "Measures Security, Atmos and Power from the shares of doors that are in trouble")

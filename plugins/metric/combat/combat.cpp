// Friend, Hostile, Death and Medical: who can fight, and what fighting has cost.
#include <algorithm>
#include <tumult/kinds/metric.hpp>

namespace tumult::combat {

struct CombatMetric {
  MetricSetup& setup;

  std::string friends = setup.word("friends", "crew", "The table with `weapon`, `damage`, `critical` and `alive`");
  Read<float> weapon = setup.read<float>(friends, "weapon");
  Read<float> damage = setup.read<float>(friends, "damage");
  Read<bool> critical = setup.read<bool>(friends, "critical");
  Read<bool> alive = setup.read<bool>(friends, "alive");
  std::string hostiles = setup.word("hostiles", "hostiles", "The table of living antagonists, with `weapon`");
  Read<float> hostile_weapon = setup.read<float>(hostiles, "weapon");

  float unarmed = setup.number("unarmed", 10, "The strength of anyone with no weapon");
  float best_weapon = setup.number("best_weapon", 15, "The most strength that a weapon adds");
  float per_death = setup.number("per_death", 20, "Death from each dead friend");
  float per_damage = setup.number("per_damage", 0.05, "Medical from each point of a living friend's damage");
  float if_critical = setup.number("if_critical", 10, "Further Medical from a friend who is critical");

  Chaos friendly = setup.chaos("Friend", {.scale = 100, .low = -math::infinity, .high = 0});
  Chaos hostile = setup.chaos("Hostile", {.scale = 30});
  Chaos death = setup.chaos("Death", {.scale = 100});
  Chaos medical = setup.chaos("Medical", {.scale = 50});

  explicit CombatMetric(MetricSetup& given) : setup(given) {}

  float strength(float armed) const { return unarmed + std::min(std::max(armed, 0.0F), best_weapon); }

  void measure(Measurement& out) const {
    for (const float armed : hostile_weapon.all()) out.add(hostile, strength(armed));
    for (Row row = 0; row < alive.table().rows(); ++row) {
      if (!alive[row]) {
        out.add(death, per_death);
        continue;
      }
      out.add(medical, per_damage * std::max(damage[row], 0.0F) + (critical[row] ? if_critical : 0));
      if (!critical[row]) out.add(friendly, -strength(weapon[row]));
    }
  }
};

}  // namespace tumult::combat

TUMULT_METRIC("combat", tumult::combat::CombatMetric,
              "Measures Friend, Hostile, Death and Medical from the crew and their enemies")

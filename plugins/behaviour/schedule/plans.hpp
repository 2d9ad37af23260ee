// Plans: lists of entries, of which the first that holds says where someone should be.
#pragma once

#include <deque>

#include "conditions.hpp"
#include "days.hpp"
#include "scenes.hpp"

namespace tumult::schedule {

/// Which of a person's own places an entry means. Role 0 is home, and the rest are the setting `places`.
using PlaceRole = std::uint32_t;

struct PlanEntry {
  std::int32_t from = 0;            ///< Seconds since midnight.
  std::int32_t to = calendar::day;  ///< Less than `from` if it crosses midnight.
  bool punctual = false;            ///< Whether `from` is when to arrive, and not when to set out.
                                    // These follow from the names below.
  SceneIndex scene = no_index;
  PlaceRole role = 0;  ///< Counts only where there is no scene.
  std::uint32_t condition = no_index;
  std::uint16_t own_bit = 0;  ///< For a condition on the person, its bit among those of the plan; otherwise 0.
  Days days{};
  Symbol at{}, spot{}, activity{}, festival{}, condition_name{};
  Place typed_at{};
  bool borrowed = false;  ///< Whether it came from a template that the plan names.

  /// Whether its window holds a time of a day, its condition aside.
  bool covers(const Almanac& almanac, std::int64_t day, Moment time) const {
    if (from < to) return time >= from && time < to && days.includes(almanac, day);
    return time >= from ? days.includes(almanac, day) : time < to && days.includes(almanac, day - 1);
  }
};

struct DayPlan {
  static constexpr std::size_t most_own_conditions = 16;

  DayPlan() = default;
  explicit DayPlan(std::vector<PlanEntry> listed);

  std::vector<PlanEntry> entries;
  std::vector<Moment> edges;                  ///< The times of day at which an entry begins or ends, in order.
  std::vector<std::uint32_t> conditions;      ///< Those that are the same for everyone, in order.
  std::vector<std::uint32_t> own_conditions;  ///< Those on the person, by their bits.
  bool punctual = false;                      ///< Whether any entry is.
  bool weekly = true;                         ///< Whether one week is like the next.
};

/// The templates, and the reading of any other plan.
class DayPlans {
 public:
  DayPlans(Setup& setup, const Almanac& almanac, const Scenes& scenes, PlanConditions& conditions);
  void connect(ContentReader& reader);

  /// The declaration of a key that takes a plan.
  static Field field(const char* fallback);

  const std::vector<std::string>& roles() const { return roles_; }
  PlaceRole find_role(std::string_view name) const;
  /// A template, or null.
  const DayPlan* find(Symbol name) const;
  const DayPlan* expect(ContentReader& reader, Value name) const;
  /// Every plan in the content.
  const std::deque<DayPlan>& all() const { return kept_; }

  /// Reads a list of entries and names of templates.
  DayPlan read(ContentReader& reader, Value typed);
  /// Keeps a plan of the content for as long as the world.
  const DayPlan* keep(const Setup& setup, DayPlan plan);
  /// Fills in an entry's indexes from its names, and says whether they are all known.
  bool resolve(PlanEntry& entry) const;

 private:
  PlanEntry read_entry(ContentReader& reader, Value typed);

  const Almanac& almanac_;
  const Scenes& scenes_;
  PlanConditions& conditions_;
  Value typed_roles_, typed_templates_;
  std::vector<std::string> roles_{"home"};
  std::deque<DayPlan> kept_;
  std::unordered_map<Symbol, const DayPlan*> templates_;
};

}  // namespace tumult::schedule

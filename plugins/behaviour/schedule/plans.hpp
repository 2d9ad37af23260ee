// Plans: lists of entries, of which the first that holds says where someone should be.
#pragma once

#include <deque>

#include "conditions.hpp"
#include "days.hpp"
#include "scenes.hpp"

namespace tumult::schedule {

/// Which of a person's own places an entry means. Role 0 is home, and the rest are the setting `places`.
using Role = std::uint32_t;

struct Entry {
  std::int32_t from = 0;            ///< Seconds since midnight.
  std::int32_t to = calendar::day;  ///< Less than `from` if it crosses midnight.
  // These three follow from the names below.
  SceneIndex scene = no_index;
  Role role = 0;  ///< Counts only where there is no scene.
  std::uint32_t condition = no_index;
  Days days{};
  Symbol at{}, spot{}, activity{}, condition_name{};
  Place typed_at{};
  bool borrowed = false;  ///< Whether it came from a template that the plan names.

  /// Whether its window holds a time of a day, its condition aside.
  bool covers(std::int64_t day, Moment time) const {
    if (from < to) return time >= from && time < to && days.includes(day);
    return time >= from ? days.includes(day) : time < to && days.includes(day - 1);
  }
};

struct Plan {
  Plan() = default;
  explicit Plan(std::vector<Entry> listed);

  std::vector<Entry> entries;
  std::vector<Moment> edges;  ///< The times of day at which an entry begins or ends, in order.
  std::vector<std::uint32_t> conditions;
  bool weekly = true;  ///< Whether one week is like the next.
};

/// The templates, and the reading of any other plan.
class Plans {
 public:
  Plans(Setup& setup, const Scenes& scenes, Conditions& conditions);
  void connect(Reader& reader);

  /// The declaration of a key that takes a plan.
  static Field field(const char* fallback);

  const std::vector<std::string>& roles() const { return roles_; }
  Role find_role(std::string_view name) const;
  /// A template, or null.
  const Plan* find(Symbol name) const;
  const Plan* expect(Reader& reader, Value name) const;
  /// Every plan in the content.
  const std::deque<Plan>& all() const { return kept_; }

  /// Reads a list of entries and names of templates.
  Plan read(Reader& reader, Value typed);
  /// Keeps a plan of the content for as long as the world.
  const Plan* keep(Plan plan) { return &kept_.emplace_back(std::move(plan)); }
  /// Fills in an entry's indexes from its names, and says whether they are all known.
  bool resolve(Entry& entry) const;

 private:
  Entry read_entry(Reader& reader, Value typed);

  const Scenes& scenes_;
  Conditions& conditions_;
  Value typed_roles_, typed_templates_;
  std::vector<std::string> roles_{"home"};
  std::deque<Plan> kept_;
  std::unordered_map<Symbol, const Plan*> templates_;
};

}  // namespace tumult::schedule

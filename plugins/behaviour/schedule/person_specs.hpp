// People as content and commands describe them, before they are rows.
#pragma once

#include "plans.hpp"

namespace tumult::schedule {

/// The scenes that may be someone's home, or another of their places.
class SceneChoices {
 public:
  void add(SceneRange range) {
    ranges_.push_back(range);
    size_ += range.count;
  }
  void clear() {
    ranges_.clear();
    size_ = 0;
  }
  std::uint32_t size() const { return size_; }
  const std::vector<SceneRange>& ranges() const { return ranges_; }
  SceneIndex operator[](std::uint32_t index) const;
  bool contains(SceneIndex scene) const;

 private:
  std::vector<SceneRange> ranges_;
  std::uint32_t size_ = 0;
};

/// One person, or a population of `count`.
struct PersonSpec {
  Symbol name{};
  std::string_view text{};           ///< The name, for those in the content.
  std::uint32_t count = 0;           ///< 0 for one person with no number.
  std::vector<SceneChoices> places;  ///< By role.
  const DayPlan* plan = nullptr;     ///< Null if none was given.
  Symbol plan_name{};                ///< Set if the plan is a template.
  Symbol archetype{};
  Moment shift = 0;
  Moment spread = 0;
  float district = 0;
  bool player = false;
  StandingPlaces spots{};
  Value values{};  ///< Their `set`.
  bool from_sheet = false;
  Place typed_at{};
};

/// "Farmer 12" as "Farmer" and 12; a name with no number, as itself and 0.
std::pair<std::string_view, std::uint32_t> split_number(std::string_view name);

class PersonSpecs {
 public:
  static constexpr std::uint32_t most_people = 10'000'000;

  PersonSpecs(Setup& setup, Scenes& scenes, DayPlans& plans, Table agents);
  /// Reads the spreadsheet, once every column exists and before any plan is read.
  void gather(const Setup& setup, Table people);
  void connect(ContentReader& reader);

  /// The keys that describe a routine. With `changes`, each may be left out.
  static std::vector<Field> routine_fields(bool changes);
  /// Those and the rest of what describes someone.
  static std::vector<Field> person_fields();

  /// A plan that is written out is put in `written`, to which the description then points.
  PersonSpec read(ContentReader& reader, Value typed, DayPlan& written) const;
  /// Reports a plan that needs a place or a spot that these choices lack.
  void check_fit(ContentReader& reader, const DayPlan& plan, const std::vector<SceneChoices>& places,
                 const PersonSpec* who, Place typed_at) const;

  const std::vector<PersonSpec>& all() const { return all_; }
  std::uint64_t headcount() const { return headcount_; }
  const PersonSpec* find(Symbol name) const;
  /// Picks a scene for each role, for `count` people: `picked[role][person]`. Scenes fill evenly.
  void pick_places(const PersonSpec& who, std::uint32_t count, Dice& dice,
                   std::vector<std::vector<SceneIndex>>& picked) const;

 private:
  static std::vector<Field> content_fields();
  SceneChoices read_choices(ContentReader& reader, Value typed) const;
  Symbol read_archetype(ContentReader& reader, Value typed) const;
  void keep_to_districts(const PersonSpec& who, std::vector<std::vector<SceneIndex>>& picked, Dice& dice) const;

  Scenes& scenes_;
  DayPlans& plans_;
  Table agents_;
  std::vector<Value> typed_people_;
  std::size_t listed_ = 0;  ///< How many of those are in the scenario, and not in the spreadsheet.
  Value file_;
  Value typed_archetype_;
  Symbol usual_archetype_{};
  std::uint64_t headcount_ = 0;
  std::vector<PersonSpec> all_;
  std::unordered_map<Symbol, std::uint32_t> named_;
};

}  // namespace tumult::schedule

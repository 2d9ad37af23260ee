// The table `people`, and the caches that follow from it. Every change to a routine goes through here, which is what
// keeps the scene tables true.
#pragma once

#include <map>

#include "detours.hpp"
#include "own_plans.hpp"
#include "person_specs.hpp"
#include "scene_tables.hpp"

namespace tumult::schedule {

/// How someone came to be, which says whether the content still speaks for them.
enum class PersonOrigin : std::uint8_t {
  declared,
  edited,  ///< In the content, but a command has changed their plan or cleared them.
  added,
  adopted,  ///< Made from an agent.
  moved     ///< In the content, with its plan, but a command has changed their places or shift.
};

class People {
 public:
  People(Setup& setup, const Scenes& scenes, const DayPlans& plans, const PersonSpecs& specs,
         const Timetable& timetable, SceneTables& tables, Table agents);

  /// Makes the content's people.
  void start(Call& call);
  /// After a patch, which the kernel has applied: sees to what was drawn at random, and to saves of format 1.
  void follow_patch(Call& call);
  /// Builds the caches, at the start and after a load.
  void rebuild(Call& call);

  Table table() const { return table_; }
  bool exists(PersonSlot person) const { return person < cache_.size() && cache_[person].plan != nullptr; }
  Row row(PersonSlot person) const { return table_.raw()->row_of_slot[person]; }
  Id id(PersonSlot person) const { return table_.id(row(person)); }
  Routine routine(PersonSlot person) const {
    const CachedPerson& cached = cache_[person];
    return {cached.plan,           &places_[person * roles_],
            cached.shift,          cached.longest_trip,
            cached.own_conditions, cached.has_detour ? detours_.find(id(person)) : std::nullopt};
  }
  /// Only those who are held somewhere can be dead, which saves looking at the others' rows.
  bool alive(PersonSlot person) const { return !cache_[person].has_detour || alive_.read()[row(person)]; }
  Id agent(PersonSlot person) const { return agent_.read()[row(person)]; }
  Symbol archetype(PersonSlot person) const { return archetype_.read()[row(person)]; }
  const DayPlan& plan(PersonSlot person) const { return *cache_[person].plan; }
  std::uint16_t own_conditions(PersonSlot person) const { return cache_[person].own_conditions; }
  /// Those whose plan has conditions on the person, in order.
  const std::vector<PersonSlot>& with_own_conditions() const { return with_own_conditions_; }
  /// What the content says of someone, or null.
  const PersonSpec* spec(PersonSlot person) const { return declaration(row(person)); }
  /// The name under which it does, or none.
  Symbol declared_name(PersonSlot person) const { return spec(person) != nullptr ? name_[row(person)] : Symbol::none; }
  /// The size of someone's population, or 1.
  std::uint32_t group_size(PersonSlot person) const {
    return cache_[person].number != 0 ? last_number(name_[row(person)]) : 1;
  }
  /// Whether the columns `scene` and `activity` are kept up to date.
  bool tracked() const {
    return specs_.headcount() <= most_tracked_unasked ||
           ((scene_.raw()->flags | activity_.raw()->flags) & TUMULT_WANTED) != 0;
  }
  Symbol plan_name(PersonSlot person) const { return plan_.read()[row(person)]; }
  PersonOrigin origin(PersonSlot person) const { return PersonOrigin{origin_.read()[row(person)]}; }
  const std::vector<PersonSlot>& players() const { return players_; }
  bool is_player(PersonSlot person) const {
    return std::find(players_.begin(), players_.end(), person) != players_.end();
  }

  /// Whether they have a name of their own, and not a population's and a number.
  bool is_named(PersonSlot person) const { return cache_[person].number == 0 && *cache_[person].name != '\0'; }
  void append_name(PersonSlot person, std::string& text) const;
  std::string name(PersonSlot person) const;
  /// The person of that name, or `no_index`.
  PersonSlot find(std::string_view name) const;
  /// The same for a name or an id that someone typed, reporting one that is unknown.
  PersonSlot expect(ContentReader& reader, Value typed) const;
  /// Whether one person, or a population if it is `numbered`, can be added under a name.
  bool is_free(std::string_view name, bool numbered) const;

  /// The highest number in a population, or 0.
  std::uint32_t last_number(Symbol population) const {
    const auto found = numbered_.find(population);
    return found != numbered_.end() ? static_cast<std::uint32_t>(found->second.size()) : 0;
  }

  /// Adds one person or a population, numbered after any of the same name.
  /// What it gives lasts until the next call.
  const std::vector<PersonSlot>& add(Call& call, const PersonSpec& who, PersonOrigin origin);
  /// Changes what `changes` gives. They carry on from where they are at `now`.
  void replan(Call& call, PersonSlot person, const PersonSpec& changes, std::optional<Moment> shift, Moment now);
  /// Notes where everyone is whose whereabouts at `now` depend on what a condition was before `forgotten`.
  void pin_dependants(Call& call, std::uint32_t condition, Moment forgotten, Moment now);
  void divert(Call& call, PersonSlot person, const Detour& detour);
  /// Takes them out of every scene.
  void clear(Call& call, PersonSlot person);
  /// Removes the row of someone who has been cleared.
  void forget(Call& call, PersonSlot person);
  /// With a moment, they carry on from where they are then.
  void set_own_conditions(Call& call, PersonSlot person, std::uint16_t bits, std::optional<Moment> now);
  void set_whereabouts(PersonSlot person, const Whereabouts& found) {
    scene_[row(person)] = scenes_.symbol_of(found.trip ? found.scene : found.place);
    activity_[row(person)] = found.trip ? Symbol::none : found.activity();
  }
  void set_alive(PersonSlot person, bool alive) { alive_[row(person)] = alive; }
  void set_agent(PersonSlot person, Id agent) { agent_[row(person)] = agent; }

 private:
  static constexpr std::uint64_t most_tracked_unasked = 256;

  /// What a question about someone reads, side by side.
  struct CachedPerson {
    const DayPlan* plan = nullptr;  ///< Null for a slot that nobody has.
    const char* name = "";
    std::uint32_t number = 0;
    std::int32_t shift = 0;
    std::uint32_t longest_trip = 0;
    std::uint16_t own_conditions = 0;
    bool has_detour = false;
  };

  Row spawn(Call& call, const PersonSpec& who, std::uint32_t count, PersonOrigin origin);
  /// Writes the detour by which someone carries on from where they are, whatever is changed.
  void pin(Call& call, Id person, const Whereabouts& found, Moment now) const;
  void note_edit(Row row, PersonOrigin edit);
  void list_own_conditions(PersonSlot person, bool has_any);
  void index_number(Row row);
  void keep_within(Row row, const PersonSpec& who);
  void fill_cache(Call& call, Row row, const PersonSpec* who);
  /// Runs `edit(row)`, and moves the person between scene tables to match.
  template <class Edit>
  void change(Call& call, PersonSlot person, Edit edit);
  const PersonSpec* declaration(Row row) const;

  const Scenes& scenes_;
  const DayPlans& plans_;
  const PersonSpecs& specs_;
  const Timetable& timetable_;
  SceneTables& tables_;
  std::size_t roles_;

  Table table_;
  Write<Symbol> name_, plan_, archetype_, scene_, activity_;
  Write<std::uint16_t> own_conditions_;
  Write<std::uint32_t> number_;
  std::vector<Write<Symbol>> place_;
  Write<std::int32_t> shift_;
  Write<std::uint8_t> origin_;
  Write<bool> alive_;
  Write<Id> agent_;
  Index<Symbol> by_name_;
  OwnPlans own_plans_;
  Detours detours_;

  std::map<PersonSlot, DayPlan> compiled_own_plans_;
  DayPlan empty_plan_;
  std::vector<CachedPerson> cache_;
  std::vector<SceneIndex> places_;
  std::vector<std::vector<SceneIndex>> picked_for_one_;
  std::vector<PersonSlot> added_;
  std::unordered_map<Symbol, std::vector<PersonSlot>> numbered_;
  std::vector<PersonSlot> players_, with_own_conditions_;
  Moment longest_trip_ = 0;  ///< No less than anyone's.
  std::vector<SceneIndex> before_, after_;
};

}  // namespace tumult::schedule

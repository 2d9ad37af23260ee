// The table `people`, and the caches that follow from it. Every change to a routine goes through here, which is what
// keeps the scene tables true.
#pragma once

#include "cast.hpp"
#include "detours.hpp"
#include "own_plans.hpp"
#include "scene_tables.hpp"

namespace tumult::schedule {

/// How someone came to be, which says whether the content still speaks for them.
enum class Origin : std::uint8_t { declared, edited, added, adopted };

class People {
 public:
  People(Setup& setup, const Scenes& scenes, const Plans& plans, const Cast& cast, const Timetable& timetable,
         SceneTables& tables, Table agents);

  /// Fits the rows to the content, adding whoever is missing, and builds the caches: at the start and after a load.
  void restore(Call& call);

  Table table() const { return table_; }
  bool exists(Slot person) const { return person < cards_.size() && cards_[person].plan != nullptr; }
  Row row(Slot person) const { return table_.raw()->row_of_slot[person]; }
  Id id(Slot person) const { return table_.id(row(person)); }
  Routine routine(Slot person) const {
    const Card& card = cards_[person];
    return {card.plan, &places_[person * roles_], card.shift, card.longest_trip, card.detour};
  }
  /// Only those who are held somewhere can be dead, which saves looking at the others' rows.
  bool alive(Slot person) const { return cards_[person].detour == nullptr || alive_.read()[row(person)]; }
  Id agent(Slot person) const { return agent_.read()[row(person)]; }
  Symbol archetype(Slot person) const { return archetype_.read()[row(person)]; }
  Symbol plan_name(Slot person) const { return plan_.read()[row(person)]; }
  Origin origin(Slot person) const { return Origin{origin_.read()[row(person)]}; }
  const std::vector<Slot>& players() const { return players_; }
  bool is_player(Slot person) const { return std::find(players_.begin(), players_.end(), person) != players_.end(); }

  /// Whether they have a name of their own, and not a population's and a number.
  bool is_named(Slot person) const { return cards_[person].number == 0 && *cards_[person].name != '\0'; }
  void append_name(Slot person, std::string& text) const;
  std::string name(Slot person) const;
  /// The person of that name, or `no_index`.
  Slot find(std::string_view name) const;
  /// The same for a name or an id that someone typed, reporting one that is unknown.
  Slot expect(Reader& reader, Value typed) const;
  /// Whether one person, or a population if it is `numbered`, can be added under a name.
  bool is_free(std::string_view name, bool numbered) const;

  /// The highest number in a population, or 0.
  std::uint32_t last_number(Symbol population) const {
    const auto found = numbered_.find(population);
    return found != numbered_.end() ? static_cast<std::uint32_t>(found->second.size()) : 0;
  }

  /// Adds one person or a population, numbered after any of the same name.
  std::vector<Slot> add(Call& call, const Description& who, Origin origin);
  /// Changes what `changes` gives. They carry on from where they are at `now`.
  void replan(Call& call, Slot person, const Description& changes, std::optional<Moment> shift, Moment now);
  void divert(Call& call, Slot person, const Detour& detour);
  /// Takes them out of every scene.
  void clear(Call& call, Slot person);
  /// Removes the row of someone who has been cleared.
  void forget(Call& call, Slot person);
  void set_alive(Slot person, bool alive) { alive_[row(person)] = alive; }
  void set_agent(Slot person, Id agent) { agent_[row(person)] = agent; }

 private:
  /// What a question about someone reads, side by side.
  struct Card {
    const Plan* plan = nullptr;  ///< Null for a slot that nobody has.
    const Detour* detour = nullptr;
    const char* name = "";
    std::uint32_t number = 0;
    std::int32_t shift = 0;
    Moment longest_trip = 0;
  };

  Row spawn(Call& call, const Description& who, std::uint32_t count, Origin origin);
  void index_name(Row row);
  void refit(Call& call, Row row, const Description* who);
  void read_card(Call& call, Row row, const Description* who);
  void enter_tables(Call& call, Row row, const Description* who);
  /// Runs `edit(row)`, and moves the person between scene tables to match.
  template <class Edit>
  void change(Call& call, Slot person, Edit edit);
  const Description* declaration(Row row) const;

  const Scenes& scenes_;
  const Plans& plans_;
  const Cast& cast_;
  const Timetable& timetable_;
  SceneTables& tables_;
  std::size_t roles_;

  Table table_;
  Write<Symbol> name_, plan_, archetype_;
  Write<std::uint32_t> number_;
  std::vector<Write<Symbol>> place_;
  Write<std::int32_t> shift_;
  Write<std::uint8_t> origin_;
  Write<bool> alive_;
  Write<Id> agent_;
  OwnPlans own_plans_;
  Detours detours_;

  const Plan no_plan_;
  std::vector<Card> cards_;
  std::vector<SceneIndex> places_;
  std::unordered_map<Symbol, Slot> named_;
  std::unordered_map<Symbol, std::vector<Slot>> numbered_;
  std::vector<Slot> players_;
  std::vector<SceneIndex> before_, after_;
};

}  // namespace tumult::schedule

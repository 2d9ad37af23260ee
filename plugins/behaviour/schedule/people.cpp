// Adds, changes and finds people.
#include "people.hpp"

#include <tumult/unstable/name_sets.hpp>

namespace tumult::schedule {
namespace {

Error gone(const Call& call, const char* what, Symbol name) {
  return Error(join("the save has the ", what, " ", backquoted(call.text(name)),
                    ", which is gone; give its new name under `renamed`"));
}

}  // namespace

People::People(Setup& setup, const Scenes& scenes, const DayPlans& plans, const PersonSpecs& specs,
               const Timetable& timetable, SceneTables& tables, Table agents)
    : scenes_(scenes),
      plans_(plans),
      specs_(specs),
      timetable_(timetable),
      tables_(tables),
      roles_(plans.roles().size()),
      table_(setup.spawns(
          setup.table("people", "Everyone who has a schedule.", {.flags = TUMULT_GUARDED | TUMULT_IRREPLACEABLE}))),
      own_plans_(setup, plans),
      detours_(setup, scenes) {
  const auto define = [&]<class T>(Write<T>& column, const std::string& name, const std::string& help,
                                   const ColumnOptions& options = {}) {
    column = setup.guarded_column<T>(table_, name, help, options);
  };
  // The right to spawn covers writing names, and with no declared write their index lasts from tick to tick.
  name_ = setup.part().guarded_column<Symbol>(table_, "name", "Their name, or their population's.");
  // Someone who starts out of sight is not among the agents' first rows.
  setup.name(agents.raw()->name, whole_set("people"));
  define(number_, "number", "Their number in their population, or 0.");
  define(plan_, "plan", "The shared plan that they follow; empty for one of their own.", {.names = "plan"});
  define(shift_, "shift", "How many seconds later than the plan says they do everything.", {.unit = "seconds"});
  define(archetype_, "archetype", "What they are as an agent.", {.names = "archetype"});
  define(origin_, "origin", "A PersonOrigin: how they came to be.", {.flags = TUMULT_PRIVATE});
  define(alive_, "alive", "Whether they live.", {.initial = 1});
  define(agent_, "agent", "Their agent, while they are in a loaded scene.", {.target = std::string(agents.name())});
  setup.key(name_, number_);
  define(scene_, "scene", "The scene, road or square that they are in, loaded or not.", {.names = "scene"});
  define(activity_, "activity", "The `do` of the entry that holds; empty while they travel.", {.names = "activity"});
  define(own_conditions_, "own_conditions", "Which of their plan's conditions on the person hold.",
         {.flags = TUMULT_PRIVATE});
  by_name_ = Index<Symbol>(setup, name_);
  for (const std::string& role : plans.roles()) {
    if (table_.find(role) != nullptr)
      setup.error(setup.config()["places"].place(), join(backquoted(role), " is a column of people"));
    define(place_.emplace_back(), role, join("The scene that is their ", role, "."), {.names = "scene"});
  }
}

void People::start(Call& call) {
  for (const PersonSpec& who : specs_.all()) {
    const Row count = std::max(who.count, 1U);
    const Row first = spawn(call, who, count, PersonOrigin::declared);
    if (who.spread != 0) call.mark_random(shift_.raw(), first, count);
    for (PlaceRole role = 0; role < roles_; ++role) {
      if (who.places[role].size() > 1) call.mark_random(place_[role].raw(), first, count);
    }
  }
}

void People::follow_patch(Call& call) {
  own_plans_.migrate();
  for (Row row = 0; row < table_.rows(); ++row) {
    if (!tracked()) scene_[row] = activity_[row] = Symbol::none;
    if (PersonOrigin{origin_[row]} != PersonOrigin::declared) continue;
    if (const PersonSpec* who = declaration(row)) {
      keep_within(row, *who);
    } else if (place_[0][row] != Symbol::none) {
      if (name_[row] != Symbol::none && specs_.find(name_[row]) == nullptr) throw gone(call, "person", name_[row]);
      for (const Write<Symbol>& place : place_) place[row] = Symbol::none;
      plan_[row] = Symbol::none;
    }
  }
}

void People::rebuild(Call& call) {
  compiled_own_plans_.clear();
  with_own_conditions_.clear();
  numbered_.clear();
  players_.clear();
  cache_.assign(table_.raw()->slots, {});
  places_.resize(cache_.size() * roles_, no_index);
  tables_.reset(scenes_.size());
  tables_.reserve(places_);
  for (Row row = 0; row < table_.rows(); ++row) {
    const PersonSpec* who = declaration(row);
    if (who != nullptr && who->player) players_.push_back(slot_of(table_.id(row)));
    index_number(row);
    fill_cache(call, row, who);
    for (const SceneIndex scene : after_) tables_.fill(scene, slot_of(table_.id(row)));
  }
  tables_.finish();
}

/// What the content says of a row, if it is in the content.
const PersonSpec* People::declaration(Row row) const {
  const PersonSpec* who = specs_.find(name_[row]);
  return who != nullptr && (who->count == 0) == (number_[row] == 0) && number_[row] <= who->count ? who : nullptr;
}

/// A draw stands for as long as the content could still have made it.
void People::keep_within(Row row, const PersonSpec& who) {
  for (PlaceRole role = 0; role < roles_; ++role) {
    const SceneChoices& choices = who.places[role];
    if (choices.contains(scenes_.find(place_[role][row]))) continue;
    place_[role][row] = choices.size() != 0 ? scenes_.symbol_of(choices[number_[row] % choices.size()]) : Symbol::none;
  }
  plan_[row] = who.plan_name;
  archetype_[row] = who.archetype;
  shift_[row] = static_cast<std::int32_t>(std::clamp<Moment>(shift_[row], who.shift, who.shift + who.spread));
}

Row People::spawn(Call& call, const PersonSpec& who, std::uint32_t count, PersonOrigin origin) {
  const auto first_number = who.count != 0 ? last_number(who.name) + 1 : 0;
  Dice dice(call, who.name, Id{first_number});
  std::vector<std::vector<SceneIndex>> many;
  auto& picked = count == 1 ? picked_for_one_ : many;
  specs_.pick_places(who, count, dice, picked);
  const Row first = call.spawn(table_, count);
  places_.resize(std::size_t{table_.raw()->slots} * roles_, no_index);
  for (std::uint32_t index = 0; index < count; ++index) {
    const Row row = first + index;
    name_[row] = who.name;
    number_[row] = first_number + index;
    plan_[row] = who.plan_name;
    archetype_[row] = who.archetype;
    origin_[row] = static_cast<std::uint8_t>(origin);
    shift_[row] = static_cast<std::int32_t>(who.shift + (who.spread != 0 ? dice.below(who.spread + 1) : 0));
    for (PlaceRole role = 0; role < roles_; ++role) {
      places_[slot_of(table_.id(row)) * roles_ + role] = picked[role][index];
      place_[role][row] = scenes_.symbol_of(picked[role][index]);
    }
    index_number(row);
  }
  return first;
}

void People::index_number(Row row) {
  if (number_[row] == 0) return;
  if (number_[row] > PersonSpecs::most_people) throw Error("a population is numbered up to 10,000,000");
  std::vector<PersonSlot>& population = numbered_[name_[row]];
  if (population.size() < number_[row]) population.resize(number_[row], no_index);
  population[number_[row] - 1] = slot_of(table_.id(row));
}

void People::fill_cache(Call& call, Row row, const PersonSpec* who) {
  const Id id = table_.id(row);
  const PersonSlot person = slot_of(id);
  CachedPerson& cached = cache_[person];
  const PersonOrigin origin{origin_[row]};
  if (who != nullptr && (origin == PersonOrigin::declared || origin == PersonOrigin::moved)) {
    cached.plan = who->plan;
  } else if (plan_[row] != Symbol::none) {
    cached.plan = plans_.find(plan_[row]);
    if (cached.plan == nullptr) throw gone(call, "plan", plan_[row]);
  } else {
    DayPlan own = own_plans_.read(call, id);
    cached.plan = own.entries.empty() ? &empty_plan_ : &(compiled_own_plans_[person] = std::move(own));
  }
  cached.has_detour = detours_.any() && detours_.find(id);
  cached.name = (who != nullptr ? who->text : call.text(name_[row])).data();
  cached.number = number_[row];
  cached.shift = shift_[row];
  cached.own_conditions = own_conditions_[row];
  list_own_conditions(person, !cached.plan->own_conditions.empty());
  for (PlaceRole role = 0; role < roles_; ++role) {
    const Symbol name = place_[role][row];
    SceneIndex& scene = places_[person * roles_ + role];
    // It is usually the one that was there, and checking that is quicker than searching.
    if (scenes_.symbol_of(scene) != name) scene = scenes_.find(name);
    if (name != Symbol::none && scene == no_index) throw gone(call, "scene", name);
  }
  // A body whose scene has been taken out of the content goes with it.
  if (!alive_[row] && !cached.has_detour) places_[person * roles_] = no_index;
  cached.longest_trip = static_cast<std::uint32_t>(timetable_.reach(routine(person), after_));
  longest_trip_ = std::max<Moment>(longest_trip_, cached.longest_trip);
}

void People::list_own_conditions(PersonSlot person, bool has_any) {
  const auto at = std::ranges::lower_bound(with_own_conditions_, person);
  const bool listed = at != with_own_conditions_.end() && *at == person;
  if (has_any && !listed) with_own_conditions_.insert(at, person);
  if (listed && !has_any) with_own_conditions_.erase(at);
}

template <class Edit>
void People::change(Call& call, PersonSlot person, Edit edit) {
  timetable_.reach(routine(person), before_);
  edit(row(person));
  fill_cache(call, row(person), declaration(row(person)));
  const auto lacks = [](const std::vector<SceneIndex>& sorted, SceneIndex scene) {
    return !std::binary_search(sorted.begin(), sorted.end(), scene);
  };
  std::sort(before_.begin(), before_.end());
  std::sort(after_.begin(), after_.end());
  for (const SceneIndex scene : before_) {
    if (lacks(after_, scene)) tables_.remove(scene, person);
  }
  for (const SceneIndex scene : after_) {
    if (lacks(before_, scene)) tables_.add(scene, person);
  }
}

const std::vector<PersonSlot>& People::add(Call& call, const PersonSpec& who, PersonOrigin origin) {
  added_.clear();
  const Row first = spawn(call, who, std::max(who.count, 1U), origin);
  cache_.resize(table_.raw()->slots);
  for (Row row = first; row < table_.rows(); ++row) {
    if (who.plan_name == Symbol::none) own_plans_.write(call, table_.id(row), *who.plan);
    fill_cache(call, row, nullptr);
    added_.push_back(slot_of(table_.id(row)));
    for (const SceneIndex scene : after_) tables_.add(scene, added_.back());
  }
  return added_;
}

void People::replan(Call& call, PersonSlot person, const PersonSpec& changes, std::optional<Moment> shift, Moment now) {
  const Whereabouts was = timetable_.locate(routine(person), now);
  const Id who = id(person);
  Dice dice(call, symbol("schedule.plan"), who);
  auto& picked = picked_for_one_;
  specs_.pick_places(changes, 1, dice, picked);
  change(call, person, [&](Row row) {
    pin(call, who, was, now);
    if (changes.plan != nullptr) {
      plan_[row] = changes.plan_name;
      own_plans_.write(call, who, plan_[row] == Symbol::none ? *changes.plan : DayPlan());
    }
    for (PlaceRole role = 0; role < picked.size(); ++role) {
      if (picked[role][0] != no_index) place_[role][row] = scenes_.symbol_of(picked[role][0]);
    }
    if (shift) shift_[row] = static_cast<std::int32_t>(*shift);
    if (was.place == no_index) alive_[row] = true;
    note_edit(row, changes.plan != nullptr ? PersonOrigin::edited : PersonOrigin::moved);
  });
}

void People::note_edit(Row row, PersonOrigin edit) {
  const PersonOrigin origin{origin_[row]};
  if (origin == PersonOrigin::declared || origin == PersonOrigin::moved) origin_[row] = static_cast<std::uint8_t>(edit);
}

void People::pin(Call& call, Id person, const Whereabouts& found, Moment now) const {
  if (found.trip) {
    // A trip that begins at this very moment is not yet binding.
    const SceneIndex to = found.trip->began < now ? found.place : found.trip->from;
    detours_.write(call, person, {found.trip->from, to, found.trip->began, found.trip->began, found.trip->origin});
  } else if (found.place != no_index && !found.held) {
    detours_.write(call, person, {found.place, found.place, now, now});
  }
}

void People::pin_dependants(Call& call, std::uint32_t condition, Moment forgotten, Moment now) {
  if (now - forgotten >= (Timetable::most_moves_recalled + 2) * 2 * longest_trip_) return;
  for (PersonSlot person = 0; person < cache_.size(); ++person) {
    if (!exists(person) || !std::ranges::binary_search(cache_[person].plan->conditions, condition)) continue;
    if (timetable_.looks_back_to(routine(person), now) >= forgotten) continue;
    const Whereabouts found = timetable_.locate(routine(person), now);
    change(call, person, [&](Row) { pin(call, id(person), found, now); });
  }
}

void People::set_own_conditions(Call& call, PersonSlot person, std::uint16_t bits, std::optional<Moment> now) {
  change(call, person, [&](Row row) {
    if (now) pin(call, id(person), timetable_.locate(routine(person), *now), *now);
    own_conditions_[row] = bits;
  });
}

void People::divert(Call& call, PersonSlot person, const Detour& detour) {
  change(call, person, [&](Row) { detours_.write(call, id(person), detour); });
}

void People::clear(Call& call, PersonSlot person) {
  change(call, person, [&](Row row) {
    scene_[row] = activity_[row] = Symbol::none;
    own_plans_.write(call, id(person), {});
    detours_.erase(call, id(person));
    plan_[row] = Symbol::none;
    for (const Write<Symbol>& place : place_) place[row] = Symbol::none;
    note_edit(row, PersonOrigin::edited);
  });
}

void People::forget(Call& call, PersonSlot person) {
  const Row gone = row(person);
  if (number_[gone] == 0) {
    call.touch(name_.raw(), gone);
    name_[gone] = Symbol::none;
  } else {
    std::vector<PersonSlot>& population = numbered_[name_[gone]];
    population[number_[gone] - 1] = no_index;
    while (!population.empty() && population.back() == no_index) population.pop_back();
  }
  cache_[person] = {};
  list_own_conditions(person, false);
  compiled_own_plans_.erase(person);
  call.remove(table_, table_.id(gone));
}

void People::append_name(PersonSlot person, std::string& text) const {
  const CachedPerson& cached = cache_[person];
  text += cached.name;
  if (is_named(person)) return;
  std::array<char, 24> digits{cached.number != 0 ? ' ' : '#'};
  const std::uint64_t number = cached.number != 0 ? cached.number : static_cast<std::uint64_t>(id(person));
  text.append(digits.data(), std::to_chars(digits.data() + 1, digits.data() + digits.size(), number).ptr);
}

std::string People::name(PersonSlot person) const {
  std::string text;
  append_name(person, text);
  return text;
}

PersonSlot People::find(std::string_view name) const {
  const Row named = by_name_.find(symbol(name));
  if (named != no_row && number_.read()[named] == 0) return slot_of(table_.id(named));
  const auto [stem, number] = split_number(name);
  const auto found = numbered_.find(symbol(stem));
  return number != 0 && found != numbered_.end() && number <= found->second.size() ? found->second[number - 1]
                                                                                   : no_index;
}

PersonSlot People::expect(ContentReader& reader, Value typed) const {
  const std::string_view text = typed.text();
  if (const PersonSlot person = find(text); person != no_index) return person;
  tumult_id id = 0;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data() + (text.starts_with('#') ? 1 : 0), end, id).ptr == end &&
      table_.row(Id{id}) != no_row) {
    return slot_of(Id{id});
  }
  std::vector<std::string> known;
  for (const Id each : table_.ids()) {
    if (cache_[slot_of(each)].number <= 1) known.push_back(name(slot_of(each)));
  }
  reader.unknown(typed.place(), "person", text, known);
  return no_index;
}

bool People::is_free(std::string_view name, bool numbered) const {
  if (name.empty() || name.starts_with('#')) return false;
  const auto [stem, number] = split_number(name);
  if (!numbered) return by_name_.find(symbol(name)) == no_row && (number == 0 || last_number(symbol(stem)) == 0);
  if (last_number(symbol(name)) != 0) return true;
  return by_name_.find(symbol(name)) == no_row && std::ranges::none_of(cache_, [&](const CachedPerson& each) {
           return each.number == 0 && split_number(each.name).first == name;
         });
}

}  // namespace tumult::schedule

// Adds, changes and finds people.
#include "people.hpp"

namespace tumult::schedule {

People::People(Setup& setup, const Scenes& scenes, const Plans& plans, const Cast& cast, const Timetable& timetable,
               SceneTables& tables, Table agents)
    : scenes_(scenes),
      plans_(plans),
      cast_(cast),
      timetable_(timetable),
      tables_(tables),
      roles_(plans.roles().size()),
      table_(setup.spawns(setup.table("people", "Everyone who has a schedule.", {.flags = TUMULT_GUARDED}))),
      own_plans_(setup, plans, table_),
      detours_(setup, scenes, table_) {
  const Guarded define{setup, table_};
  define(name_, "name", "Their name, or their population's.");
  define(number_, "number", "Their number in their population, or 0.");
  define(plan_, "plan", "The shared plan that they follow; empty for one of their own.");
  define(shift_, "shift", "How many seconds later than the plan says they do everything.");
  define(archetype_, "archetype", "What they are as an agent.");
  define(origin_, "origin", "0: as the content says; 1: changed since; 2: added by a command; 3: made from an agent.");
  define(alive_, "alive", "Whether they live.", {.initial = 1});
  define(agent_, "agent", "Their agent, while they are in a loaded scene.", {.target = std::string(agents.name())});
  for (const std::string& role : plans.roles()) {
    if (table_.find(role) != nullptr)
      setup.error(setup.config()["places"].place(), join("'", role, "' is a column of people"));
    define(place_.emplace_back(), role, join("The scene that is their ", role, "."));
  }
}

void People::restore(Call& call) {
  own_plans_.restore(call);
  detours_.restore(call);
  named_.clear();
  numbered_.clear();
  for (Row row = 0; row < table_.rows(); ++row) {
    index_name(row);
    if (Origin{origin_[row]} == Origin::declared) refit(call, row, declaration(row));
  }
  players_.clear();
  for (const Description& who : cast_.all()) {
    const std::size_t present = who.count != 0 ? last_number(who.name) : named_.count(who.name);
    const std::uint32_t wanted = std::max(who.count, 1U);
    if (present < wanted) spawn(call, who, wanted - static_cast<std::uint32_t>(present), Origin::declared);
    if (who.player) players_.push_back(named_[who.name]);
  }

  cards_.assign(table_.raw()->slots, {});
  places_.assign(cards_.size() * roles_, no_index);
  tables_.reset(scenes_.size());
  for (Row row = 0; row < table_.rows(); ++row) enter_tables(call, row, declaration(row));
  tables_.shrink();
}

/// What the content says of a row, if it is in the content.
const Description* People::declaration(Row row) const {
  const Description* who = cast_.find(name_[row]);
  return who != nullptr && (who->count == 0) == (number_[row] == 0) && number_[row] <= who->count ? who : nullptr;
}

/// Brings someone whom no command has changed into line with content that may have been patched.
void People::refit(Call& call, Row row, const Description* who) {
  if (who == nullptr) {
    for (const Write<Symbol>& place : place_) place[row] = Symbol::none;
    plan_[row] = Symbol::none;
    return detours_.erase(call, table_.id(row));
  }
  for (Role role = 0; role < roles_; ++role) {
    const Choices& choices = who->places[role];
    if (choices.contains(scenes_.find(place_[role][row]))) continue;
    place_[role][row] = choices.size() != 0 ? scenes_[choices[number_[row] % choices.size()]].symbol : Symbol::none;
  }
  plan_[row] = who->plan_name;
  archetype_[row] = who->archetype;
  shift_[row] = static_cast<std::int32_t>(std::clamp<Moment>(shift_[row], who->shift, who->shift + who->spread));
}

Row People::spawn(Call& call, const Description& who, std::uint32_t count, Origin origin) {
  const auto first_number = who.count != 0 ? last_number(who.name) + 1 : 0;
  Dice dice(call, who.name, Id{table_.rows()});
  const std::vector<std::vector<SceneIndex>> dealt = cast_.deal(who, count, dice);
  const Row first = call.spawn(table_, count);
  for (std::uint32_t index = 0; index < count; ++index) {
    const Row row = first + index;
    name_[row] = who.name;
    number_[row] = first_number + index;
    plan_[row] = who.plan_name;
    archetype_[row] = who.archetype;
    origin_[row] = static_cast<std::uint8_t>(origin);
    shift_[row] = static_cast<std::int32_t>(who.shift + (who.spread != 0 ? dice.below(who.spread + 1) : 0));
    for (Role role = 0; role < roles_; ++role) place_[role][row] = scenes_.symbol_of(dealt[role][index]);
    index_name(row);
  }
  return first;
}

void People::index_name(Row row) {
  const Slot person = slot_of(table_.id(row));
  if (number_[row] > Cast::most_people) throw Error("a population is numbered up to 10,000,000");
  if (number_[row] != 0) {
    std::vector<Slot>& population = numbered_[name_[row]];
    if (population.size() < number_[row]) population.resize(number_[row], no_index);
    population[number_[row] - 1] = person;
  } else if (name_[row] != Symbol::none) {
    named_[name_[row]] = person;
  }
}

void People::read_card(Call& call, Row row, const Description* who) {
  const Id id = table_.id(row);
  const Slot person = slot_of(id);
  const auto gone = [&](const char* what, Symbol name) {
    return Error(
        join("the save has the ", what, " '", call.text(name), "', which is gone; give its new name under `renamed`"));
  };
  Card& card = cards_[person];
  if (who != nullptr && Origin{origin_[row]} == Origin::declared) {
    card.plan = who->plan;
  } else {
    card.plan = plan_[row] != Symbol::none ? plans_.find(plan_[row]) : own_plans_.find(id);
    if (card.plan == nullptr && plan_[row] != Symbol::none) throw gone("plan", plan_[row]);
    if (card.plan == nullptr) card.plan = &no_plan_;
  }
  card.detour = detours_.find(id);
  card.name = (who != nullptr ? who->text : call.text(name_[row])).data();
  card.number = number_[row];
  card.shift = shift_[row];
  for (Role role = 0; role < roles_; ++role) {
    const Symbol name = place_[role][row];
    places_[person * roles_ + role] = name != Symbol::none ? scenes_.find(name) : no_index;
    if (name != Symbol::none && places_[person * roles_ + role] == no_index) throw gone("scene", name);
  }
  // A body whose scene has been taken out of the content goes with it.
  if (!alive_[row] && card.detour == nullptr) places_[person * roles_] = no_index;
  card.longest_trip = timetable_.reach(routine(person), after_);
}

void People::enter_tables(Call& call, Row row, const Description* who) {
  read_card(call, row, who);
  for (const SceneIndex scene : after_) tables_.add(scene, slot_of(table_.id(row)));
}

template <class Edit>
void People::change(Call& call, Slot person, Edit edit) {
  timetable_.reach(routine(person), before_);
  edit(row(person));
  read_card(call, row(person), declaration(row(person)));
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

std::vector<Slot> People::add(Call& call, const Description& who, Origin origin) {
  std::vector<Slot> added;
  const Row first = spawn(call, who, std::max(who.count, 1U), origin);
  cards_.resize(table_.raw()->slots);
  places_.resize(cards_.size() * roles_, no_index);
  for (Row row = first; row < table_.rows(); ++row) {
    if (who.plan_name == Symbol::none) own_plans_.write(call, table_.id(row), *who.plan);
    enter_tables(call, row, nullptr);
    added.push_back(slot_of(table_.id(row)));
  }
  return added;
}

void People::replan(Call& call, Slot person, const Description& changes, std::optional<Moment> shift, Moment now) {
  const Whereabouts was = timetable_.locate(routine(person), now);
  const Id who = id(person);
  Dice dice(call, symbol("schedule.plan"), who);
  const std::vector<std::vector<SceneIndex>> dealt = cast_.deal(changes, 1, dice);
  change(call, person, [&](Row row) {
    if (was.trip) {
      detours_.write(call, who, {was.trip->from, was.place, was.trip->began, was.trip->began, was.trip->origin});
    } else if (was.place != no_index && !was.held) {
      detours_.write(call, who, {was.place, was.place, now, now});
    }
    if (changes.plan != nullptr) plan_[row] = changes.plan_name;
    const Plan& plan = changes.plan != nullptr ? *changes.plan : *cards_[person].plan;
    own_plans_.write(call, who, plan_[row] == Symbol::none ? plan : no_plan_);
    for (Role role = 0; role < dealt.size(); ++role) {
      if (dealt[role][0] != no_index) place_[role][row] = scenes_[dealt[role][0]].symbol;
    }
    if (shift) shift_[row] = static_cast<std::int32_t>(*shift);
    if (was.place == no_index) alive_[row] = true;
    origin_[row] = std::max(origin_[row], static_cast<std::uint8_t>(Origin::edited));
  });
}

void People::divert(Call& call, Slot person, const Detour& detour) {
  change(call, person, [&](Row) { detours_.write(call, id(person), detour); });
}

void People::clear(Call& call, Slot person) {
  change(call, person, [&](Row row) {
    own_plans_.erase(call, id(person));
    detours_.erase(call, id(person));
    plan_[row] = Symbol::none;
    for (const Write<Symbol>& place : place_) place[row] = Symbol::none;
    origin_[row] = std::max(origin_[row], static_cast<std::uint8_t>(Origin::edited));
  });
}

void People::forget(Call& call, Slot person) {
  const Row gone = row(person);
  if (number_[gone] == 0) {
    named_.erase(name_[gone]);
  } else {
    std::vector<Slot>& population = numbered_[name_[gone]];
    population[number_[gone] - 1] = no_index;
    while (!population.empty() && population.back() == no_index) population.pop_back();
  }
  cards_[person] = {};
  call.remove(table_, table_.id(gone));
}

void People::append_name(Slot person, std::string& text) const {
  const Card& card = cards_[person];
  text += card.name;
  if (is_named(person)) return;
  std::array<char, 24> digits{card.number != 0 ? ' ' : '#'};
  const std::uint64_t number = card.number != 0 ? card.number : static_cast<std::uint64_t>(id(person));
  text.append(digits.data(), std::to_chars(digits.data() + 1, digits.data() + digits.size(), number).ptr);
}

std::string People::name(Slot person) const {
  std::string text;
  append_name(person, text);
  return text;
}

Slot People::find(std::string_view name) const {
  if (const auto found = named_.find(symbol(name)); found != named_.end()) return found->second;
  const auto [stem, number] = split_number(name);
  const auto found = numbered_.find(symbol(stem));
  return number != 0 && found != numbered_.end() && number <= found->second.size() ? found->second[number - 1]
                                                                                   : no_index;
}

Slot People::expect(Reader& reader, Value typed) const {
  const std::string_view text = typed.text();
  if (const Slot person = find(text); person != no_index) return person;
  tumult_id id = 0;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data() + (text.starts_with('#') ? 1 : 0), end, id).ptr == end &&
      table_.row(Id{id}) != no_row) {
    return slot_of(Id{id});
  }
  std::vector<std::string> known;
  known.reserve(named_.size() + numbered_.size());
  for (const auto& each : named_) known.push_back(name(each.second));
  for (const auto& each : numbered_) {
    if (!each.second.empty()) known.push_back(name(each.second.back()));
  }
  std::sort(known.begin(), known.end());
  reader.unknown(typed.place(), "person", text, known);
  return no_index;
}

bool People::is_free(std::string_view name, bool numbered) const {
  if (name.empty() || name.starts_with('#')) return false;
  const auto [stem, number] = split_number(name);
  if (!numbered) return !named_.contains(symbol(name)) && (number == 0 || last_number(symbol(stem)) == 0);
  return std::none_of(named_.begin(), named_.end(), [&](const auto& each) {
    const auto parts = split_number(cards_[each.second].name);
    return parts.second != 0 && parts.first == name;
  });
}

}  // namespace tumult::schedule

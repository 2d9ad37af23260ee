// Reads people and populations, and picks their places.
#include "person_specs.hpp"

#include <map>
#include <tumult/unstable/archetypes.hpp>
#include <tumult/unstable/sheet_columns.hpp>

namespace tumult::schedule {

SceneIndex SceneChoices::operator[](std::uint32_t index) const {
  for (const SceneRange& range : ranges_) {
    if (index < range.count) return range.first + index;
    index -= range.count;
  }
  return no_index;
}

bool SceneChoices::contains(SceneIndex scene) const {
  return std::any_of(ranges_.begin(), ranges_.end(),
                     [&](SceneRange range) { return scene - range.first < range.count; });
}

std::pair<std::string_view, std::uint32_t> split_number(std::string_view name) {
  const std::size_t space = name.rfind(' ');
  std::string_view digits = space != std::string_view::npos ? name.substr(space + 1) : "";
  const auto number = digits.starts_with('0') ? std::nullopt : calendar::take_number(digits, 1, 9);
  if (number && digits.empty()) return {name.substr(0, space), *number};
  return {name, 0};
}

std::vector<Field> PersonSpecs::routine_fields(bool changes) {
  return {{"home", "text or list of text", "Where they are when no entry holds. Of several scenes, one is picked.",
           changes ? optional : required},
          {"places", "map of text or list of text", "Their own scene for each of the `places`, picked in the same way.",
           "{}"},
          DayPlans::field(changes ? optional : "[]"),
          {"shift", "calendar duration 0..604800", "How much later than the plan says they do everything.", optional}};
}

std::vector<Field> PersonSpecs::person_fields() {
  std::vector<Field> fields = routine_fields(false);
  fields.insert(fields.end(),
                {{"count", "integer 1..10000000", "Makes that many, named 'NAME 1' and so on.", optional},
                 {"spread", "calendar duration 0..604800", "Each is later still, by a draw of up to this much.", "0s"},
                 {"district", "number 1..",
                  "Picks their places in the same square of this many metres as home, if it has one.", optional},
                 {"archetype", "text", "What they are as an agent.", optional}});
  return fields;
}

std::vector<Field> PersonSpecs::content_fields() {
  std::vector<Field> fields = person_fields();
  fields.push_back(
      {"spots", "map of text or list of number", "Points of their own that entries can name, such as a bed.", "{}"});
  fields.push_back({"set", "map of any", "Their own starting values, for columns of `people` or of agents.", "{}"});
  fields.push_back({"player", "bool", "Whether scenes load around this person.", "false"});
  return fields;
}

PersonSpecs::PersonSpecs(Setup& setup, Scenes& scenes, DayPlans& plans, Table agents)
    : scenes_(scenes), plans_(plans), agents_(agents) {
  const Field people{"people", "map of object", "People and populations, by name.", "{}", content_fields()};
  for (const Value typed : setup.setting(people)) typed_people_.push_back(typed);
  listed_ = typed_people_.size();
  file_ = setup.setting(
      {"people_file", "path", "A spreadsheet of more people, a row each, with a column `name`.", optional});
  typed_archetype_ = setup.setting({"archetype", "text", "What people are as agents, unless they say.", optional});
}

void PersonSpecs::gather(const Setup& setup, Table people) {
  if (file_) {
    // The sheet is told what lies under `set` and `places`, so that it matches those headers as it does the others.
    Field values{"set", "object", "", optional};
    add_column_fields(people, values.fields);
    add_column_fields(agents_, values.fields);
    Field places{"places", "object", "", optional};
    for (const std::string& role : std::span(plans_.roles()).subspan(1))
      places.fields.push_back({role.c_str(), "text or list of text"});
    std::vector<Field> headers = content_fields();
    for (Field& header : headers) {
      if (std::string_view(header.name) == values.name) header = values;
      if (std::string_view(header.name) == places.name) header = places;
    }
    const Field rows{"", "map of object", "", required, content_fields()};
    for (const Value typed : setup.check(read_sheet(setup, file_, headers, "name"), rows))
      typed_people_.push_back(typed);
  }
  for (const Value typed : typed_people_) {
    for (const Value spot : typed["spots"]) scenes_.allow_own_spot(setup.intern(spot.key()));
  }
}

void PersonSpecs::connect(ContentReader& reader) {
  usual_archetype_ = read_archetype(reader, typed_archetype_);
  const Setup setup(reader.context().scope());
  for (const Value typed : typed_people_) {
    DayPlan written;
    PersonSpec who = read(reader, typed, written);
    who.name = reader.context().intern(typed.key());
    who.text = reader.context().text(who.name);
    who.typed_at = typed.key_place();
    who.from_sheet = all_.size() >= listed_;
    if (who.count == 0) setup.name(agents_.raw()->name, who.text);
    if (who.plan == &written) who.plan = plans_.keep(setup, std::move(written));
    if (who.plan != nullptr && !reader.failed()) check_fit(reader, *who.plan, who.places, &who, who.typed_at);
    if (who.name == Symbol::none) reader.error(who.typed_at, "a person needs a name");
    if (who.player && who.count != 0) reader.error(who.typed_at, "a `player` is one person, with no `count`");
    headcount_ += std::max(who.count, 1U);
    if (headcount_ > most_people) return reader.error(who.typed_at, "there are over 10,000,000 people");
    if (!named_.emplace(who.name, static_cast<std::uint32_t>(all_.size())).second) {
      reader.error(who.typed_at, join("there is already a person named ", backquoted(who.text)));
    }
    all_.push_back(std::move(who));
  }
  for (const Value typed : typed_people_) {
    const auto [stem, number] = split_number(typed.key());
    const PersonSpec* population = number != 0 ? find(symbol(stem)) : nullptr;
    if (population != nullptr && population->count != 0) {
      reader.error(typed.key_place(),
                   join("names such as ", backquoted(typed.key()), " belong to the population ", backquoted(stem)));
    }
  }
}

PersonSpec PersonSpecs::read(ContentReader& reader, Value typed, DayPlan& written) const {
  PersonSpec who;
  who.places.resize(plans_.roles().size());
  who.places[0] = read_choices(reader, typed["home"]);
  for (const Value place : typed["places"]) {
    const PlaceRole role = plans_.find_role(place.key());
    if (role != no_index && role != 0) {
      who.places[role] = read_choices(reader, place);
    } else {
      reader.unknown(place.key_place(), "word in the setting `places`", place.key(),
                     std::span(plans_.roles()).subspan(1));
    }
  }
  if (typed["plan"].is_list()) {
    written = plans_.read(reader, typed["plan"]);
    who.plan = &written;
  } else if (typed["plan"]) {
    who.plan = plans_.expect(reader, typed["plan"]);
    who.plan_name = symbol(typed["plan"].text());
  }
  who.count = static_cast<std::uint32_t>(typed["count"].integer());
  who.archetype = typed["archetype"] ? read_archetype(reader, typed["archetype"]) : usual_archetype_;
  who.shift = std::llround(typed["shift"].number());
  who.spread = std::llround(typed["spread"].number());
  who.district = typed["district"].real();
  who.player = typed["player"].flag();
  for (const Value spot : typed["spots"])
    who.spots.emplace_back(symbol(spot.key()), scenes_.read_standing_place(reader, spot));
  who.values = typed["set"];
  return who;
}

SceneChoices PersonSpecs::read_choices(ContentReader& reader, Value typed) const {
  SceneChoices choices;
  if (typed.is_list() && typed.size() == 0) reader.error(typed.place(), "name at least one scene");
  for (const Value name : one_or_list(typed)) choices.add(scenes_.expect_range(reader, name));
  return choices;
}

Symbol PersonSpecs::read_archetype(ContentReader& reader, Value typed) const {
  if (!typed) return Symbol::none;
  const auto providers = Setup(reader.context().scope()).providers<tumult_recipes>(TUMULT_RECIPES);
  const auto name = static_cast<tumult_symbol>(symbol(typed.text()));
  const tumult_table* table = providers.empty() ? nullptr : providers[0].functions->table_of(providers[0].self, name);
  if (table == nullptr && !providers.empty()) {
    reader.unknown(typed.place(), "archetype", typed.text());
  } else if (table != agents_.raw()) {
    reader.error(typed.place(),
                 join("`tables` defines no archetype ", backquoted(typed.text()), " in the table ", agents_.name()));
  }
  return reader.context().intern(typed.text());
}

void PersonSpecs::check_fit(ContentReader& reader, const DayPlan& plan, const std::vector<SceneChoices>& places,
                            const PersonSpec* who, Place typed_at) const {
  for (const PlanEntry& entry : plan.entries) {
    const auto expect_spot = [&](SceneIndex scene) {
      if (who != nullptr && std::ranges::count(who->spots, entry.spot, &StandingPlaces::value_type::first) != 0) return;
      if (!scenes_.is_own_spot(entry.spot) || scenes_.find_standing_place(scene, entry.spot))
        return scenes_.expect_standing_place(reader, scene, entry.spot, typed_at);
      reader.error(typed_at, join("the plan goes to the spot ", backquoted(reader.context().text(entry.spot)),
                                  ", which neither they nor ", scenes_[scene].name, " have"));
    };
    if (entry.scene != no_index) {
      expect_spot(entry.scene);
      continue;
    }
    const SceneChoices& choices = places[entry.role];
    if (choices.size() == 0) {
      const std::string& role = plans_.roles()[entry.role];
      return reader.error(typed_at, entry.role == 0 ? std::string("they need a `home`")
                                                    : join("the plan goes to `", role, "`, so give them `places: {",
                                                           role, ": SCENE}`"));
    }
    for (const SceneRange& range : choices.ranges()) expect_spot(range.first);
  }
}

const PersonSpec* PersonSpecs::find(Symbol name) const {
  const auto found = named_.find(name);
  return found != named_.end() ? &all_[found->second] : nullptr;
}

void PersonSpecs::pick_places(const PersonSpec& who, std::uint32_t count, Dice& dice,
                              std::vector<std::vector<SceneIndex>>& picked) const {
  picked.resize(who.places.size());
  for (std::size_t role = 0; role < picked.size(); ++role) {
    const SceneChoices& choices = who.places[role];
    std::vector<SceneIndex>& scenes = picked[role];
    scenes.assign(count, choices[0]);
    if (choices.size() < 2) continue;
    const bool too_few = count < choices.size();
    for (std::uint32_t person = 0; person < count; ++person) {
      scenes[person] = choices[too_few ? dice.below(choices.size()) : person % choices.size()];
      std::swap(scenes[person], scenes[dice.below(person + 1)]);
    }
  }
  if (who.district > 0) keep_to_districts(who, picked, dice);
}

void PersonSpecs::keep_to_districts(const PersonSpec& who, std::vector<std::vector<SceneIndex>>& picked,
                                    Dice& dice) const {
  const auto district_of = [&](SceneIndex scene) {
    const Vec2 door = scenes_.overworld().axes.ground(*scenes_[scene].door);
    return Vec2{std::floor(door[0] / who.district), std::floor(door[1] / who.district)};
  };
  for (PlaceRole role = 1; role < picked.size(); ++role) {
    std::map<Vec2, std::vector<SceneIndex>> districts;
    for (std::uint32_t index = 0; index < who.places[role].size(); ++index) {
      const SceneIndex scene = who.places[role][index];
      if (scenes_[scene].door) districts[district_of(scene)].push_back(scene);
    }
    for (std::size_t person = 0; person < picked[0].size(); ++person) {
      const SceneIndex home = picked[0][person];
      const auto nearby = scenes_[home].door ? districts.find(district_of(home)) : districts.end();
      if (nearby != districts.end()) picked[role][person] = nearby->second[dice.below(nearby->second.size())];
    }
  }
}

}  // namespace tumult::schedule

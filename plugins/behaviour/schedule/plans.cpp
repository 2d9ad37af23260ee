// Reads plans and their entries.
#include "plans.hpp"

#include <tumult/unstable/name_sets.hpp>

namespace tumult::schedule {
namespace {

constexpr std::size_t most_entries = 256;
constexpr std::size_t most_roles = 16;

std::vector<Field> entry_fields() {
  const char* const some = "text or list of text";
  return {{"at", "text", "A scene, `home`, or one of the `places`.", "home"},
          {"from", "text", "When they set out: 5pm, 5:30 PM or 17:00; by default at midnight.", optional},
          {"arrive", "text", "In place of `from`: when they are to be there. They leave in time.", optional},
          {"to", "text", "When it ends. One that crosses midnight belongs to the day on which it begins.", "\"24:00\""},
          {"days", some, "Days of the week: wed, mon-fri, weekdays, weekends.", optional},
          {"dates", some, "Days of the month: 1, 1-7, odd, even, last.", optional},
          {"weeks", some, "Weeks of the year, as in ISO 8601: 1, 10-20, odd, even.", optional},
          {"months", some, "Months: May, nov-feb.", optional},
          {"seasons", some, "The same, in a calendar with seasons: Spring, Summer-Autumn.", optional},
          {"festival", "text", "One of the calendar's `festivals`.", optional},
          {"years", some, "Years: 2022, 2022-2025.", optional},
          {"if", "expression", "One of the `conditions`, or an expression on globals and on their row of `people`.",
           optional},
          {"spot", "text", "Where to stand: one of the scene's `spots`, or a place on the map.", optional},
          {"do", "text", "What to do there. Trees read it as `activity`.", optional}};
}

std::int32_t read_entry_time(ContentReader& reader, Value typed) {
  const auto time = calendar::read_time(typed.text());
  if (!time) reader.error(typed.place(), calendar::not_a_time(typed.text()));
  return static_cast<std::int32_t>(time.value_or(-1));
}

}  // namespace

DayPlan::DayPlan(std::vector<PlanEntry> listed) : entries(std::move(listed)) {
  for (PlanEntry& entry : entries) {
    edges.insert(edges.end(), {entry.from, entry.to % calendar::day});
    if (entry.own_bit != 0) {
      const auto index =
          static_cast<std::size_t>(std::ranges::find(own_conditions, entry.condition) - own_conditions.begin());
      if (index == own_conditions.size()) own_conditions.push_back(entry.condition);
      entry.own_bit = static_cast<std::uint16_t>(1U << index % most_own_conditions);
    } else if (entry.condition != no_index) {
      conditions.push_back(entry.condition);
    }
    punctual = punctual || entry.punctual;
    weekly = weekly && entry.days.weekly();
  }
  sort_unique(edges);
  sort_unique(conditions);
}

Field DayPlans::field(const char* fallback) {
  return {"plan", "text or list of text or object",
          "The name of one of the `plans`, or a list of entries and such names. The first entry that holds wins.",
          fallback, entry_fields()};
}

DayPlans::DayPlans(Setup& setup, const Almanac& almanac, const Scenes& scenes, PlanConditions& conditions)
    : almanac_(almanac),
      scenes_(scenes),
      conditions_(conditions),
      typed_roles_(
          setup.setting({"places", "list of text",
                         "Words besides `home` that stand for a different scene for each person: work, pub.", "[]"})),
      typed_templates_(
          setup.setting({"plans", "map of list of text or object",
                         "Plans that people share, by name. One may name those above it.", "{}", entry_fields()})) {
  setup.name_set("plan");
  for (const Value typed : typed_templates_) setup.name("plan", typed.key());
  // A command may give a plan with others.
  setup.name_set("activity", true);
  setup.name_set("schedule_spot", true);
  for (const Value role : typed_roles_) {
    if (find_role(role.text()) != no_index || role.text().empty() || roles_.size() > most_roles) {
      setup.error(role.place(), "`places` lists at most 16 different words, and `home` goes without saying");
    } else {
      roles_.emplace_back(role.text());
    }
  }
  setup.name("scene or place", whole_set("scene"));
  for (const std::string& role : roles_) setup.name("scene or place", role);
}

void DayPlans::connect(ContentReader& reader) {
  for (const std::string& role : roles_) {
    if (scenes_.find(symbol(role)) == no_index) continue;
    reader.error(typed_roles_.place(), join(backquoted(role), " stands for each person's own place; rename the scene"));
  }
  for (const Value typed : typed_templates_) {
    const DayPlan* plan = keep(Setup(reader.context().scope()), read(reader, typed));
    templates_[reader.context().intern(typed.key())] = plan;
  }
}

PlaceRole DayPlans::find_role(std::string_view name) const {
  const auto found = std::find(roles_.begin(), roles_.end(), name);
  return found != roles_.end() ? static_cast<PlaceRole>(found - roles_.begin()) : no_index;
}

const DayPlan* DayPlans::find(Symbol name) const {
  const auto found = templates_.find(name);
  return found != templates_.end() ? found->second : nullptr;
}

const DayPlan* DayPlans::expect(ContentReader& reader, Value name) const {
  if (const DayPlan* plan = find(symbol(name.text()))) return plan;
  if (typed_templates_[name.text()]) {
    reader.error(name.place(), join("a plan may only name those above it; move ", backquoted(name.text()), " up"));
  } else {
    reader.unknown(name.place(), "plan", name.text(), typed_templates_, &Value::key);
  }
  return nullptr;
}

const DayPlan* DayPlans::keep(const Setup& setup, DayPlan plan) {
  for (const PlanEntry& entry : plan.entries) {
    if (entry.activity != Symbol::none) setup.name("activity", setup.text(entry.activity));
    if (entry.spot != Symbol::none) setup.name("schedule_spot", setup.text(entry.spot));
  }
  return &kept_.emplace_back(std::move(plan));
}

DayPlan DayPlans::read(ContentReader& reader, Value typed) {
  std::vector<PlanEntry> entries;
  for (const Value item : one_or_list(typed)) {
    if (item.is_map()) {
      entries.push_back(read_entry(reader, item));
    } else if (const DayPlan* shared = expect(reader, item)) {
      for (const PlanEntry& entry : shared->entries) entries.emplace_back(entry).borrowed = true;
    }
    if (entries.size() > most_entries) {
      reader.error(item.place(), "a plan has at most 256 entries");
      return {};
    }
  }
  DayPlan plan(std::move(entries));
  if (plan.own_conditions.size() <= DayPlan::most_own_conditions) return plan;
  reader.error(typed.place(), "a plan has at most 16 different conditions on the person");
  return {};
}

PlanEntry DayPlans::read_entry(ContentReader& reader, Value typed) {
  const Context& context = reader.context();
  PlanEntry entry;
  entry.typed_at = typed.place();
  entry.punctual = static_cast<bool>(typed["arrive"]);
  const Value from = typed[entry.punctual ? "arrive" : "from"];
  if (entry.punctual && typed["from"]) reader.error(from.place(), "give `from` or `arrive`, not both");
  if (from) entry.from = read_entry_time(reader, from);
  entry.to = read_entry_time(reader, typed["to"]);
  if (entry.to == 0) entry.to = calendar::day;
  if (entry.from == calendar::day) reader.error(from.place(), "24:00 ends a day; to begin one, write 00:00");
  if (entry.from == entry.to && entry.from > 0 && entry.from < calendar::day) {
    reader.error(typed.place(), "`from` and `to` are the same time; for a whole day, leave both out");
  }
  entry.days = read_days(reader, almanac_, typed);
  entry.festival = context.intern(typed["festival"].text());
  entry.at = context.intern(typed["at"].text());
  entry.spot = context.intern(typed["spot"].text());
  entry.activity = context.intern(typed["do"].text());
  if (typed["if"] && conditions_.expect(reader, typed["if"]) != no_index)
    entry.condition_name = symbol(typed["if"].text());

  if (resolve(entry)) {
    if (!scenes_.is_own_spot(entry.spot))
      scenes_.expect_standing_place(reader, entry.scene, entry.spot, typed["spot"].place());
  } else if (typed["festival"] && entry.days.festival == nullptr) {
    reader.unknown(typed["festival"].place(), "festival", typed["festival"].text());
  } else {
    scenes_.expect(reader, typed["at"]);
  }
  return entry;
}

bool DayPlans::resolve(PlanEntry& entry) const {
  for (const tumult_festival& festival : almanac_.festivals()) {
    if (symbol(festival.name) == entry.festival) entry.days.festival = &festival;
  }
  if (entry.festival != Symbol::none && entry.days.festival == nullptr) return false;
  entry.scene = scenes_.find(entry.at);
  entry.condition = conditions_.find(entry.condition_name);
  entry.own_bit = entry.condition != no_index && conditions_.on_person(entry.condition) ? 1 : 0;
  const auto role =
      std::find_if(roles_.begin(), roles_.end(), [&](const std::string& name) { return symbol(name) == entry.at; });
  entry.role = role != roles_.end() ? static_cast<PlaceRole>(role - roles_.begin()) : 0;
  return (entry.scene != no_index || role != roles_.end()) &&
         (entry.condition != no_index || entry.condition_name == Symbol::none);
}

}  // namespace tumult::schedule

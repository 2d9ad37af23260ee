// The commands that change people and move players. Each checks everything before it changes anything.
#include "review_queue.hpp"

namespace tumult::schedule {
namespace {

/// Each person keeps a copy of a plan that is written out, so a crowd has to name a shared one.
constexpr std::uint32_t most_with_a_written_plan = 1000;

class PeopleCommands {
 public:
  PeopleCommands(ScheduleData& data, AgentSync& sync, ReviewQueue& reviews)
      : data_(data), sync_(sync), reviews_(reviews) {}

  void add(Call& call, Value params, Json& out) const {
    ContentReader reader(call);
    DayPlan written;
    PersonSpec who = data_.specs.read(reader, params, written);
    if (!reader.failed()) data_.specs.check_fit(reader, *who.plan, who.places, nullptr, {});
    if (reader.failed()) return;
    const std::string_view name = params["name"].text();
    if (!data_.people.is_free(name, who.count != 0))
      throw Error(join("the name ", backquoted(name), " is empty or taken"));
    if (std::max(data_.people.table().rows(), data_.people.last_number(symbol(name))) + std::max(who.count, 1U) >
        PersonSpecs::most_people) {
      throw Error("there would be over 10,000,000 people");
    }
    if (who.count > most_with_a_written_plan && !written.entries.empty()) {
      throw Error("to add over 1,000 people at once, name one of the `plans`");
    }
    reviews_.refresh(call);
    who.name = call.intern(name);
    const std::vector<PersonSlot> added = data_.people.add(call, who, PersonOrigin::added);
    reviews_.welcome(call, added);
    out.object([&] {
      out.array("ids", [&] {
        for (const PersonSlot person : added) out.value(data_.people.id(person));
      });
    });
  }

  void replan(Call& call, Value params, Json&) const {
    ContentReader reader(call);
    DayPlan written;
    const PersonSlot person = data_.people.expect(reader, params["person"]);
    const PersonSpec changes = data_.specs.read(reader, params, written);
    if (reader.failed()) return;
    const Routine routine = data_.people.routine(person);
    std::vector<SceneChoices> places = changes.places;
    for (PlaceRole role = 0; role < places.size(); ++role) {
      if (places[role].size() == 0 && routine.places[role] != no_index) places[role].add({routine.places[role], 1});
    }
    if (places[0].size() == 0) throw Error("they were cleared, so give them a `home`");
    data_.specs.check_fit(reader, changes.plan != nullptr ? *changes.plan : *routine.plan, places,
                          data_.people.spec(person), {});
    if (reader.failed() || !still_there(call, person)) return;
    data_.people.replan(call, person, changes, params["shift"] ? std::optional(changes.shift) : std::nullopt,
                        *data_.now);
    if (const Row agent = agent_of(person); agent != no_row) {
      data_.agents.plan[agent] = data_.agents.known_plan[agent] = data_.people.plan_name(person);
    }
    reviews_.replanned(call, person);
  }

  void divert(Call& call, Value params, Json&) const {
    ContentReader reader(call);
    const PersonSlot person = data_.people.expect(reader, params["person"]);
    const SceneIndex scene = data_.scenes.expect(reader, params["scene"]);
    const std::optional<Vec3> position = read_position(reader, params);
    if (reader.failed()) return;
    if (data_.locate(person).scene == no_index) throw Error("they were cleared; give them a `home` with schedule.plan");
    if (!still_there(call, person)) return;
    const Moment now = *data_.now;
    const bool timed = params["for"] && data_.people.alive(person);
    data_.people.divert(call, person,
                        {scene, scene, now, timed ? now + std::llround(params["for"].number()) : forever, position});
    if (const Row agent = agent_of(person); agent != no_row) sync_.place(person, agent);
    reviews_.finish(call, {&person, 1});
  }

  void clear(Call& call, Value params, Json&) const {
    ContentReader reader(call);
    const PersonSlot person = data_.people.expect(reader, params["person"]);
    if (reader.failed()) return;
    const PersonOrigin origin = data_.people.origin(person);
    if (params["forget"].flag() && origin != PersonOrigin::added && origin != PersonOrigin::adopted)
      throw Error("someone in the scenario can be cleared, but not forgotten");
    if (!still_there(call, person)) return;
    sync_.clear(call, person, params["forget"].flag() || origin == PersonOrigin::adopted);
    reviews_.finish(call);
  }

  void enter(Call& call, Value params, Json& out) const {
    ContentReader reader(call);
    const Scenes& scenes = data_.scenes;
    const std::optional<Vec3> position = read_position(reader, params);
    SceneIndex scene = params["scene"] ? scenes.expect(reader, params["scene"]) : no_index;
    if (reader.failed()) return;
    if (!params["scene"] && position) scene = scenes.at(*position);
    if (params["player"].text().empty()) throw Error("a player needs a name");
    if (scene == no_index) throw Error("give a `scene`, or a `position` that is on the overworld or in a scene's area");
    reviews_.refresh(call);
    const bool by_position = !params["scene"] || (!position && scenes[scenes.loads_with(scene)].kind == Scene::square);
    data_.loading.enter(call, call.intern(params["player"].text()), by_position ? no_index : scene,
                        position.value_or(scenes[scene].door.value_or(Vec3{})));
    reviews_.finish(call);
    write_who(data_, scene, *data_.now, true, out);
  }

  void leave(Call& call, Value params, Json&) const {
    const Symbol player = symbol(params["player"].text());
    if (!data_.loading.has_player(player))
      throw Error(join("no player '", params["player"].text(), "' has entered a scene"));
    reviews_.refresh(call);
    data_.loading.leave(call, player);
    reviews_.finish(call);
  }

 private:
  Row agent_of(PersonSlot person) const { return data_.agents.table.row(data_.people.agent(person)); }

  std::optional<Vec3> read_position(ContentReader& reader, Value params) const {
    return params["position"] ? std::optional(data_.scenes.read_standing_place(reader, params["position"]).point)
                              : std::nullopt;
  }

  /// Does what is due, which may be to notice that this very person's agent was removed.
  bool still_there(Call& call, PersonSlot person) const {
    const bool removed = data_.people.agent(person) != Id::none && agent_of(person) == no_row;
    reviews_.refresh(call);
    if (removed) reviews_.finish(call);
    return !removed;
  }

  ScheduleData& data_;
  AgentSync& sync_;
  ReviewQueue& reviews_;
};

}  // namespace

void add_commands(const Setup& setup, ScheduleData& data, AgentSync& sync, ReviewQueue& reviews) {
  const auto& commands = setup.keep<PeopleCommands>(data, sync, reviews);
  const auto offer = [&](Command command, void (PeopleCommands::*run)(Call&, Value, Json&) const) {
    // Whoever comes into sight lives through the time away, and a fault in that must not undo half of the command.
    command.runs_world = true;
    setup.command(command,
                  [&commands, run](Call& call, Value params, Json& out) { (commands.*run)(call, params, out); });
  };
  const auto with = [](const Field& first, std::vector<Field> rest) {
    rest.insert(rest.begin(), first);
    return rest;
  };
  const Field person{"person", "text", "Their name, or the id of their row of `people`."};
  const Field player{"player", "text", "Tells players apart.", "player"};
  const Field position{"position", "text or list of number", "A point, in metres.", optional};

  offer({"schedule.add", "Adds a person or a population, and gives their ids.",
         with({"name", "text", "What they are called."}, PersonSpecs::person_fields())},
        &PeopleCommands::add);
  offer({"schedule.plan", "Changes someone's plan, home or places. They carry on from where they are.",
         with(person, PersonSpecs::routine_fields(true))},
        &PeopleCommands::replan);
  offer({"schedule.divert",
         "Says that someone has been drawn off schedule. They are found there, and then make their way back.",
         {person,
          {"scene", "name of scene", "Where they are."},
          position,
          {"for", "calendar duration 0..3153600000",
           "Calendar time until they set out; if left out, until the next divert.", optional}}},
        &PeopleCommands::divert);
  offer({"schedule.clear",
         "Takes someone out of every scene, as death does.",
         {person, {"forget", "bool", "Also removes the row of someone who was added by a command.", "false"}}},
        &PeopleCommands::clear);
  offer({"schedule.enter",
         "Puts a player in a scene or at a position, loads what is there, and says who is in it.",
         {{"scene", "name of scene", "The scene.", optional}, position, player}},
        &PeopleCommands::enter);
  offer({"schedule.leave", "Takes a player out of the world.", {player}}, &PeopleCommands::leave);
}

}  // namespace tumult::schedule

// The commands that change people and move players. Each checks everything before it changes anything.
#include "upkeep.hpp"

namespace tumult::schedule {
namespace {

/// Each person keeps a copy of a plan that is written out, so a crowd has to name a shared one.
constexpr std::uint32_t most_with_a_written_plan = 1000;

class Commands {
 public:
  Commands(Parts& parts, Stage& stage, Upkeep& upkeep) : parts_(parts), stage_(stage), upkeep_(upkeep) {}

  void add(Call& call, Value params, Json& out) const {
    Reader reader(call);
    Plan written;
    Description who = parts_.cast.read(reader, params, written);
    if (!reader.failed()) parts_.cast.check_fit(reader, *who.plan, who.places, {});
    if (reader.failed()) return;
    const std::string_view name = params["name"].text();
    if (!parts_.people.is_free(name, who.count != 0)) throw Error(join("the name '", name, "' is empty or taken"));
    if (std::max(parts_.people.table().rows(), parts_.people.last_number(symbol(name))) + std::max(who.count, 1U) >
        Cast::most_people) {
      throw Error("there would be over 10,000,000 people");
    }
    if (who.count > most_with_a_written_plan && !written.entries.empty()) {
      throw Error("to add over 1,000 people at once, name one of the `plans`");
    }
    upkeep_.refresh(call);
    who.name = call.intern(name);
    const std::vector<Slot> added = parts_.people.add(call, who, Origin::added);
    upkeep_.finish(call, added);
    out.object([&] {
      out.array("ids", [&] {
        for (const Slot person : added) out.value(parts_.people.id(person));
      });
    });
  }

  void replan(Call& call, Value params, Json&) const {
    Reader reader(call);
    Plan written;
    const Slot person = parts_.people.expect(reader, params["person"]);
    const Description changes = parts_.cast.read(reader, params, written);
    if (reader.failed()) return;
    const Routine routine = parts_.people.routine(person);
    std::vector<Choices> places = changes.places;
    for (Role role = 0; role < places.size(); ++role) {
      if (places[role].size() == 0 && routine.places[role] != no_index) places[role].add({routine.places[role], 1});
    }
    if (places[0].size() == 0) throw Error("they were cleared, so give them a `home`");
    parts_.cast.check_fit(reader, changes.plan != nullptr ? *changes.plan : *routine.plan, places, {});
    if (reader.failed() || !still_there(call, person)) return;
    parts_.people.replan(call, person, changes, params["shift"] ? std::optional(changes.shift) : std::nullopt,
                         *parts_.now);
    if (const Row agent = agent_of(person); agent != no_row) {
      parts_.agents.plan[agent] = parts_.agents.known_plan[agent] = parts_.people.plan_name(person);
    }
    upkeep_.finish(call, {&person, 1});
  }

  void divert(Call& call, Value params, Json&) const {
    Reader reader(call);
    const Slot person = parts_.people.expect(reader, params["person"]);
    const SceneIndex scene = parts_.scenes.expect(reader, params["scene"]);
    const std::optional<Vec3> position = read_position(reader, params);
    if (reader.failed()) return;
    if (parts_.locate(person).scene == no_index)
      throw Error("they were cleared; give them a `home` with schedule.plan");
    if (!still_there(call, person)) return;
    const Moment now = *parts_.now;
    const bool timed = params["for"] && parts_.people.alive(person);
    parts_.people.divert(call, person,
                         {scene, scene, now, timed ? now + std::llround(params["for"].number()) : forever, position});
    if (const Row agent = agent_of(person); agent != no_row) stage_.place(person, agent);
    upkeep_.finish(call, {&person, 1});
  }

  void clear(Call& call, Value params, Json&) const {
    Reader reader(call);
    const Slot person = parts_.people.expect(reader, params["person"]);
    if (reader.failed()) return;
    const Origin origin = parts_.people.origin(person);
    if (params["forget"].flag() && origin < Origin::added)
      throw Error("someone in the scenario can be cleared, but not forgotten");
    if (!still_there(call, person)) return;
    stage_.clear(call, person, params["forget"].flag() || origin == Origin::adopted);
    upkeep_.finish(call);
  }

  void enter(Call& call, Value params, Json& out) const {
    Reader reader(call);
    const Scenes& scenes = parts_.scenes;
    const std::optional<Vec3> position = read_position(reader, params);
    SceneIndex scene = params["scene"] ? scenes.expect(reader, params["scene"]) : no_index;
    if (reader.failed()) return;
    if (!params["scene"] && position) scene = scenes.at(*position);
    if (scene == no_index) throw Error("give a `scene`, or a `position` that is on the overworld or in a scene's area");
    upkeep_.refresh(call);
    const bool by_position = !params["scene"] || (!position && scenes[scenes[scene].shown_as].kind == Scene::square);
    parts_.loading.enter(call, call.intern(params["player"].text()), by_position ? no_index : scene,
                         position.value_or(scenes[scene].door.value_or(Vec3{})));
    upkeep_.finish(call);
    write_who(parts_, scene, *parts_.now, true, out);
  }

  void leave(Call& call, Value params, Json&) const {
    const Symbol player = symbol(params["player"].text());
    if (!parts_.loading.has_player(player))
      throw Error(join("no player '", params["player"].text(), "' has entered a scene"));
    upkeep_.refresh(call);
    parts_.loading.leave(call, player);
    upkeep_.finish(call);
  }

 private:
  Row agent_of(Slot person) const { return parts_.agents.table.row(parts_.people.agent(person)); }

  std::optional<Vec3> read_position(Reader& reader, Value params) const {
    return params["position"] ? std::optional(parts_.scenes.read_spot(reader, params["position"]).point) : std::nullopt;
  }

  /// Does what is due, which may be to notice that this very person's agent was removed.
  bool still_there(Call& call, Slot person) const {
    const bool removed = parts_.people.agent(person) != Id::none && agent_of(person) == no_row;
    upkeep_.refresh(call);
    if (removed) upkeep_.finish(call);
    return !removed;
  }

  Parts& parts_;
  Stage& stage_;
  Upkeep& upkeep_;
};

}  // namespace

void add_commands(const Setup& setup, Parts& parts, Stage& stage, Upkeep& upkeep) {
  const auto& commands = setup.keep<Commands>(parts, stage, upkeep);
  const auto offer = [&](const Command& command, void (Commands::*run)(Call&, Value, Json&) const) {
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
         with({"name", "text", "What they are called."}, Cast::person_fields())},
        &Commands::add);
  offer({"schedule.plan", "Changes someone's plan, home or places. They carry on from where they are.",
         with(person, Cast::routine_fields(true))},
        &Commands::replan);
  offer({"schedule.divert",
         "Says that someone has been drawn off schedule. They are found there, and then make their way back.",
         {person,
          {"scene", "text", "Where they are."},
          position,
          {"for", "duration 0..3153600000", "Calendar time until they set out; if left out, until the next divert.",
           optional}}},
        &Commands::divert);
  offer({"schedule.clear",
         "Takes someone out of every scene, as death does.",
         {person, {"forget", "bool", "Also removes the row of someone who was added by a command.", "false"}}},
        &Commands::clear);
  offer({"schedule.enter",
         "Puts a player in a scene or at a position, loads what is there, and says who is in it.",
         {{"scene", "text", "The scene.", optional}, position, player}},
        &Commands::enter);
  offer({"schedule.leave", "Takes a player out of the world.", {player}}, &Commands::leave);
}

}  // namespace tumult::schedule

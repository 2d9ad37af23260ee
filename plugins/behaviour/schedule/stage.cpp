// From the timetable to the agents: who appears, who leaves, and where each should walk.
#include "stage.hpp"

namespace tumult::schedule {
namespace {

Topic passage_topic(const Setup& setup, const char* name, const char* help, const Field& other) {
  return setup.topic(name, help,
                     {{"person", "text", "Who."},
                      {"agent", "integer", "Their agent."},
                      {"scene", "text", "The scene, road or square."},
                      other,
                      {"door", "list of number", "Where the scene's door is.", optional},
                      {"at", "text", "The date and time."},
                      {"skipped", "bool", "Whether it happened at some time that was skipped."},
                      {"text", "text", "The same in words, for named people at scenes other than squares.", optional}});
}

}  // namespace

Stage::Stage(Setup& setup, Parts& parts)
    : parts_(parts),
      scenes_(parts.scenes),
      timetable_(parts.timetable),
      people_(parts.people),
      agents_(parts.agents),
      memories_(setup, agents_.table, people_.table()),
      lingers_(
          std::llround(setup
                           .setting({"lingers", "duration 0..31536000",
                                     "Calendar time for which someone who is left off schedule stays there.", "10min"})
                           .number())),
      arrivals_(passage_topic(setup, "schedule.arrive", "Someone has come into a loaded scene.",
                              {"from", "text", "The scene that they came from, if it was in sight.", optional})),
      departures_(passage_topic(setup, "schedule.depart", "Someone is leaving a loaded scene.",
                                {"to", "text", "The scene, road or square that they go to, if any.", optional})) {}

void Stage::connect(Setup& setup) {
  agents_.connect(setup);
  memories_.connect(setup);
  has_archetypes_ = !setup.providers<tumult_recipes>(TUMULT_RECIPES).empty();
  if (has_archetypes_) archetypes_ = Archetypes(setup);
  needs_ = Needs(setup);
}

void Stage::restore(Call& call) {
  memories_.restore(call);
  cast_as_.assign(agents_.table.raw()->slots, no_index);
  for (Row agent = 0; agent < agents_.table.rows(); ++agent) {
    const Id person = agents_.person[agent];
    if (people_.table().row(person) == no_row) {
      agents_.person[agent] = Id::none;
      continue;
    }
    cast_as_[slot_of(agents_.table.id(agent))] = slot_of(person);
    // A patch may have given their person another plan, or taken their scene away.
    const Symbol plan = people_.plan_name(slot_of(person));
    if (agents_.known_plan[agent] != plan) agents_.plan[agent] = agents_.known_plan[agent] = plan;
    if (scenes_.find(agents_.scene[agent]) == no_index) place(slot_of(person), agent);
  }
}

void Stage::place(Slot person, Row agent) {
  const Whereabouts found = parts_.locate(person);
  agents_.astray[agent] = false;
  if (found.scene == no_index) return;
  const bool stays = agents_.scene[agent] == scenes_[found.scene].symbol;
  put(agent, found.scene, stays ? found.position : timetable_.entrance(person, found));
}

Moment Stage::review(Call& call, Slot person, Cause cause) {
  if (!people_.exists(person)) return forever;
  Row agent = agents_.table.row(people_.agent(person));
  if (agent == no_row && people_.agent(person) != Id::none) {
    clear(call, person, people_.origin(person) == Origin::adopted);
    return forever;
  }

  const Whereabouts found = agent != no_row ? settle_whereabouts(call, person, agent, cause) : parts_.locate(person);
  const bool wanted = parts_.tables.loaded(found.scene) || (found.scene != no_index && people_.is_player(person));
  if (agent == no_row && wanted) agent = appear(call, person, found, cause);
  if (agent != no_row) {
    if (agents_.expected[agent] != scenes_.symbol_of(found.scene)) {
      report(call, person, scenes_.find(agents_.expected[agent]), found.scene, cause);
      agents_.expected[agent] = scenes_.symbol_of(found.scene);
    }
    if (found.scene != no_index) direct(call, person, agent, found, cause);
    if (!wanted && (found.scene == no_index || !parts_.tables.loaded(scenes_.find(agents_.scene[agent])))) {
      dismiss(call, person, agent);
    }
  }
  if (people_.agent(person) == Id::none && !parts_.tables.watched(person)) return forever;
  return timetable_.next_review(people_.routine(person), found, *parts_.now);
}

/// Where the person of an agent is, once it is settled whether the timetable or the body has the last word.
Whereabouts Stage::settle_whereabouts(Call& call, Slot person, Row agent, Cause cause) {
  Whereabouts found = parts_.locate(person);
  const Symbol scene = scenes_.symbol_of(found.scene);
  const bool called_away =
      found.scene != no_index && !found.held && scene != agents_.expected[agent] && scene != agents_.scene[agent];
  if (called_away && !agents_.follows(agent, call.tick()) && (cause != Cause::skip || people_.is_player(person))) {
    hold(call, person, agent, forever);
    found = parts_.locate(person);
  }
  if (!agents_.astray[agent] || found.scene == no_index) return found;
  if (scenes_[timetable_.aim(people_.routine(person), *parts_.now).place].shown_as != found.scene) return found;
  hold(call, person, agent, *parts_.now);
  return parts_.locate(person);
}

/// Makes the body's scene the person's whereabouts, until some moment or for as long as the agent is astray or dead.
void Stage::hold(Call& call, Slot person, Row agent, Moment until) {
  const SceneIndex scene = scenes_.find(agents_.scene[agent]);
  people_.divert(call, person, {scene, scene, std::min(until, *parts_.now), until, agents_.position[agent]});
  agents_.astray[agent] = until == forever && people_.alive(person);
}

Row Stage::appear(Call& call, Slot person, const Whereabouts& found, Cause cause) {
  const Symbol archetype = people_.archetype(person);
  const bool known = has_archetypes_ && archetype != Symbol::none && archetypes_.table_of(archetype) == agents_.table;
  const Row agent = known ? archetypes_.spawn(call, archetype) : call.spawn(agents_.table);
  const Moment seen = memories_.recall(agent, people_.row(person)).value_or(parts_.start);
  bind(person, agent, found.scene, call.tick());
  agents_.name[agent] = call.intern(people_.name(person));
  agents_.alive[agent] = people_.alive(person);
  const bool by_the_door = cause == Cause::time && agents_.walks(agent);
  agents_.position[agent] =
      (by_the_door ? timetable_.entrance(person, found) : timetable_.standing_point(person, found)).value_or(Vec3{});
  if (people_.alive(person) && seen < *parts_.now) {
    behind_.push_back(agent);
    behind_by_.push_back(static_cast<double>(*parts_.now - seen) / parts_.rate);
  }
  if (cause != Cause::load) report(call, person, no_index, found.scene, cause);
  return agent;
}

void Stage::bind(Slot person, Row agent, SceneIndex scene, Tick tick) {
  const Id id = agents_.table.id(agent);
  if (slot_of(id) >= cast_as_.size()) cast_as_.resize(agents_.table.raw()->slots, no_index);
  cast_as_[slot_of(id)] = person;
  people_.set_agent(person, id);
  agents_.person[agent] = people_.id(person);
  agents_.plan[agent] = agents_.known_plan[agent] = people_.plan_name(person);
  agents_.scene[agent] = agents_.expected[agent] = scenes_[scene].symbol;
  agents_.followed[agent] = tick;
}

void Stage::dismiss(Call& call, Slot person, Row agent) {
  catch_up(call);
  if (people_.routine(person).places[0] != no_index) {
    people_.set_alive(person, agents_.alive[agent]);
    if (!agents_.alive[agent]) hold(call, person, agent, forever);
    if (agents_.astray[agent]) hold(call, person, agent, *parts_.now + lingers_);
  }
  memories_.keep(call, agent, people_.row(person), *parts_.now);
  people_.set_agent(person, Id::none);
  // The row lasts to the end of this call, and must not be taken for an agent in want of a schedule.
  agents_.person[agent] = Id::none;
  agents_.plan[agent] = Symbol::none;
  call.remove(agents_.table, agents_.table.id(agent));
}

void Stage::clear(Call& call, Slot person, bool forget) {
  const Row agent = agents_.table.row(people_.agent(person));
  if (people_.agent(person) != Id::none) report(call, person, parts_.locate(person).scene, no_index, Cause::time);
  people_.clear(call, person);
  if (agent != no_row) dismiss(call, person, agent);
  people_.set_agent(person, Id::none);
  if (!forget) return;
  memories_.forget(people_.id(person));
  people_.forget(call, person);
}

void Stage::direct(Call& call, Slot person, Row agent, const Whereabouts& found, Cause cause) {
  Whereabouts goal = found;
  if (agents_.astray[agent]) {
    const Aim aim = timetable_.aim(people_.routine(person), *parts_.now);
    goal = {scenes_[aim.place].shown_as, aim.place, aim.entry};
  }
  SceneIndex body = scenes_.find(agents_.scene[agent]);
  const bool walks = agents_.walks(agent);
  if (!agents_.astray[agent] && body != goal.scene &&
      (!walks || goal.held || cause == Cause::skip || !next_point(person, body, goal))) {
    body = goal.scene;
    put(agent, body,
        walks && cause != Cause::skip ? timetable_.entrance(person, goal) : timetable_.standing_point(person, goal));
  }

  const std::optional<Vec3> point = next_point(person, body, goal);
  const bool is_new = point && (agents_.errand[agent] == no_errand || agents_.destination[agent] != *point);
  if (!point) agents_.errand[agent] = no_errand;
  if (is_new) {
    agents_.destination[agent] = *point;
    agents_.errand[agent] = errand_new;
  }
  const bool passive = agents_.follows(agent, call.tick()) || (is_new && !people_.is_player(person));
  const bool jumps = cause == Cause::skip && passive && !goal.held && !agents_.astray[agent];
  if (jumps || (is_new && !walks)) put(agent, body, timetable_.standing_point(person, goal));
  agents_.activity[agent] = goal.activity();
  agents_.spot[agent] = goal.spot();
  agents_.travelling[agent] = goal.trip || body != goal.scene;
}

/// Moves a body without walking it.
void Stage::put(Row agent, SceneIndex scene, const std::optional<Vec3>& position) {
  agents_.scene[agent] = scenes_[scene].symbol;
  if (!position || *position == agents_.position[agent]) return;
  agents_.position[agent] = *position;
  if (agents_.errand[agent] != no_errand) agents_.errand[agent] = errand_new;
}

/// Where a body walks next on its way to `found`; none if there is nowhere to walk.
std::optional<Vec3> Stage::next_point(Slot person, SceneIndex body, const Whereabouts& found) const {
  const std::optional<Vec3> goal = found.trip ? found.trip->leg_end : timetable_.standing_point(person, found);
  if (body == found.scene) return goal;
  const Scene& here = scenes_[body];
  if (here.kind == Scene::indoors && here.door) return here.door;
  if (!scenes_.has_ground(body)) return {};
  if (scenes_.has_ground(found.scene)) return goal;
  return here.kind == Scene::square ? scenes_[found.scene].door : std::nullopt;
}

void Stage::report(Call& call, Slot person, SceneIndex from, SceneIndex to, Cause cause) {
  const auto tell = [&](const Topic& topic, SceneIndex index, const char* key, SceneIndex other, const char* verb) {
    if (index == no_index || (!parts_.tables.loaded(index) && !people_.is_player(person))) return;
    topic.emit(call, [&](Json& record) {
      const Scene& scene = scenes_[index];
      const std::string name = people_.name(person);
      const std::string at = calendar::moment_text(*parts_.now);
      record.field("person", name).field("agent", people_.agent(person)).field("scene", scene.name);
      if (other != no_index) record.field(key, scenes_[other].name);
      if (scene.kind == Scene::indoors && scene.door) record.key("door").list(*scene.door);
      record.field("at", at).field("skipped", cause == Cause::skip);
      if (people_.is_named(person) && scene.kind != Scene::square)
        record.field("text", join(at, ": ", name, verb, scene.name, "."));
    });
  };
  tell(departures_, from, "to", to, " leaves ");
  tell(arrivals_, to, "from", from, " comes to ");
}

void Stage::live_through(Call& call, Moment since) {
  for (Row agent = 0; agent < agents_.table.rows(); ++agent) {
    if (agents_.person[agent] == Id::none || !agents_.alive[agent]) continue;
    const Slot person = slot_of(agents_.person[agent]);
    if (agents_.astray[agent] && !people_.is_player(person)) hold(call, person, agent, since);
    behind_.push_back(agent);
    behind_by_.push_back(static_cast<double>(*parts_.now - since) / parts_.rate);
  }
  catch_up(call);
}

void Stage::catch_up(Call& call) {
  if (needs_ && !behind_.empty()) needs_.catch_up(call, behind_, behind_by_.data());
  behind_.clear();
  behind_by_.clear();
}

}  // namespace tumult::schedule

// From the timetable to the agents: who appears, who leaves, and where each should walk.
#include "agent_sync.hpp"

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
                      {"detail", "bool", "True at a square, or of a member of a population.", optional},
                      {"text", "text", "The same in words."}});
}

}  // namespace

AgentSync::AgentSync(Setup& setup, ScheduleData& data)
    : data_(data),
      scenes_(data.scenes),
      timetable_(data.timetable),
      people_(data.people),
      agents_(data.agents),
      stored_(setup, agents_, people_.table()),
      typed_at_(setup.config().place()),
      lingers_(
          std::llround(setup
                           .setting({"lingers", "calendar duration 0..31536000",
                                     "Calendar time for which someone who is left off schedule stays there.", "10min"})
                           .number())),
      own_values_(data),
      unseen_(data),
      arrivals_(passage_topic(setup, "schedule.arrive", "Someone has come into a loaded scene.",
                              {"from", "text", "The scene that they came from, if it was in sight.", optional})),
      departures_(passage_topic(setup, "schedule.depart", "Someone is leaving a loaded scene.",
                                {"to", "text", "The scene, road or square that they go to, if any.", optional})) {}

void AgentSync::connect(Setup& setup) {
  if (agents_.table.find("tree") != nullptr)
    agents_.tree = setup.read<Symbol>(std::string(agents_.table.name()), "tree");
  stored_.connect(setup);
  if (!setup.providers<tumult_recipes>(TUMULT_RECIPES).empty()) archetypes_.emplace(setup);
  setup.reads(agents_.shared.archetype);
  own_values_.connect(setup);
  unseen_.connect(setup);
}

void AgentSync::follow_patch(Call& call) {
  // Who is an agent at the start of the new content says nothing of who is one now.
  for (const Id person : people_.table().ids()) people_.set_agent(slot_of(person), Id::none);
  for (Row agent = 0; agent < agents_.table.rows(); ++agent) {
    const Id person = agents_.person[agent];
    if (person == Id::none) continue;
    if (people_.table().row(person) == no_row || !people_.exists(slot_of(person))) {
      agents_.person[agent] = Id::none;
      call.remove(agents_.table, agents_.table.id(agent));
      continue;
    }
    people_.set_agent(slot_of(person), agents_.table.id(agent));
    agents_.name[agent] = people_.origin(slot_of(person)) != PersonOrigin::adopted
                              ? call.intern(people_.name(slot_of(person)))
                              : agents_.name[agent];
    agents_.declared[agent] = people_.declared_name(slot_of(person));
    own_values_.set_new_columns(call, slot_of(person), agent);
    // A patch may have given their person another plan, or taken their scene away.
    const Symbol plan = people_.plan_name(slot_of(person));
    if (agents_.known_plan[agent] != plan) agents_.plan[agent] = agents_.known_plan[agent] = plan;
    if (scenes_.find(agents_.scene[agent]) == no_index) place(slot_of(person), agent);
  }
  stored_.follow_patch(call, [&](Id person) {
    const Row fresh = spawn_like(call, slot_of(person));
    agents_.declared[fresh] = people_.declared_name(slot_of(person));
    own_values_.set_agent(call, slot_of(person), fresh);
    return fresh;
  });
}

void AgentSync::place(PersonSlot person, Row agent) {
  const Whereabouts found = data_.locate(person);
  agents_.off_schedule[agent] = false;
  if (found.scene == no_index) return;
  const bool stays = body_scene(agent) == scenes_.symbol_of(found.scene);
  put(agent, found.scene, stays ? found.position : data_.entrance(person, found));
}

Moment AgentSync::review(Call& call, PersonSlot person, ReviewCause cause, Moment before) {
  if (!people_.exists(person)) return forever;
  Row agent = agents_.table.row(people_.agent(person));
  if (agent == no_row && people_.agent(person) != Id::none) {
    clear(call, person, people_.origin(person) == PersonOrigin::adopted);
    return forever;
  }

  const Whereabouts found =
      agent != no_row ? settle_whereabouts(call, person, agent, cause) : respect_locks(call, person, before);
  if (people_.tracked()) people_.set_whereabouts(person, found);
  const bool wanted = data_.tables.loaded(found.scene) || (found.scene != no_index && people_.is_player(person));
  if (agent == no_row && wanted) {
    agent = spawn_agent(call, person, found, cause == ReviewCause::time);
    if (cause != ReviewCause::load) report(call, person, no_index, found.scene, cause);
  }
  if (agent != no_row) {
    if (agents_.expected[agent] != scenes_.symbol_of(found.scene)) {
      report(call, person, scenes_.find(agents_.expected[agent]), found.scene, cause);
      agents_.expected[agent] = scenes_.symbol_of(found.scene);
    }
    if (found.scene != no_index) direct(call, person, agent, found, cause);
    if (!wanted && (found.scene == no_index || !data_.tables.loaded(scenes_.find(body_scene(agent))))) {
      dismiss(call, person, agent);
    }
  }
  const bool matters = people_.agent(person) != Id::none || data_.tables.watched(person) || people_.tracked() ||
                       !data_.locks.all().empty();
  if (!matters) return forever;
  return timetable_.next_review(people_.routine(person), found, *data_.now);
}

/// Where the person of an agent is, once it is settled whether the timetable or the body has the last word.
Whereabouts AgentSync::settle_whereabouts(Call& call, PersonSlot person, Row agent, ReviewCause cause) {
  Whereabouts found = data_.locate(person);
  const Symbol scene = scenes_.symbol_of(found.scene);
  const bool called_away =
      found.scene != no_index && !found.held && scene != agents_.expected[agent] && scene != body_scene(agent);
  const bool busy =
      called_away && !agents_.follows(agent, call.tick()) && (cause != ReviewCause::skip || people_.is_player(person));
  const bool moves = found.scene != no_index && !found.held && scene != body_scene(agent);
  const bool jumps = moves && (cause == ReviewCause::skip || !agents_.walks(agent) ||
                               !scenes_.has_ground(scenes_.find(body_scene(agent))));
  if (busy || (jumps && !can_jump(call, person, agent, found, cause))) {
    hold(call, person, agent, forever);
    found = data_.locate(person);
  }
  if (!agents_.off_schedule[agent] || found.scene == no_index) return found;
  if (scenes_.loads_with(timetable_.destination(people_.routine(person), *data_.now).place) != found.scene)
    return found;
  hold(call, person, agent, *data_.now);
  return data_.locate(person);
}

/// Whether a body that is moved without walking could have walked there.
bool AgentSync::can_jump(const Call& call, PersonSlot person, Row agent, const Whereabouts& to,
                         ReviewCause cause) const {
  const SceneIndex body = scenes_.find(body_scene(agent));
  if (body != to.scene && (data_.locks.locked(body) || data_.locks.locked(to.scene))) return false;
  if (cause != ReviewCause::skip || !agents_.walks(agent) || !scenes_.has_ground(body)) return true;
  const std::optional<Vec3> goal =
      scenes_.has_ground(to.scene) ? data_.standing_point(person, to) : next_point(person, body, to);
  return !goal || scenes_.navigation().connected(call, agents_.position[agent], *goal);
}

/// Where someone out of sight is. If they would just have passed a locked door they wait where they were, and try
/// again.
Whereabouts AgentSync::respect_locks(Call& call, PersonSlot person, Moment before) {
  constexpr Moment retry_after = 10 * calendar::minute;
  const Routine routine = people_.routine(person);
  const Moment now = *data_.now;
  const Whereabouts found = timetable_.locate(routine, now);
  if (data_.locks.all().empty() || found.scene == no_index || found.held) return found;
  const bool just_noted = routine.detour && routine.detour->since > before;
  const Whereabouts was =
      just_noted ? Whereabouts{scenes_.loads_with(routine.detour->from)} : timetable_.locate(routine, before);
  if (was.scene == found.scene || (!data_.locks.locked(was.scene) && !data_.locks.locked(found.scene))) return found;
  people_.divert(call, person, {was.scene, was.scene, now, now + retry_after, was.position});
  return data_.locate(person);
}

/// Makes the body's scene the person's whereabouts, until some moment or for as long as the agent is off schedule or
/// dead.
void AgentSync::hold(Call& call, PersonSlot person, Row agent, Moment until) {
  const SceneIndex scene =
      scenes_.find(people_.alive(person) && agents_.alive[agent] ? body_scene(agent) : agents_.scene[agent]);
  people_.divert(call, person, {scene, scene, std::min(until, *data_.now), until, agents_.position[agent]});
  agents_.off_schedule[agent] = until == forever && people_.alive(person);
}

Row AgentSync::spawn_like(Call& call, PersonSlot person) const {
  const Symbol archetype = people_.archetype(person);
  const bool known = archetypes_ && archetype != Symbol::none && archetypes_->table_of(archetype) == agents_.table;
  return known ? archetypes_->spawn(call, archetype) : call.spawn(agents_.table);
}

Row AgentSync::spawn_agent(Call& call, PersonSlot person, const Whereabouts& found, bool by_the_door, bool newcomer) {
  const Row agent = spawn_like(call, person);
  const std::optional<Moment> seen = stored_.recall(call, agent, people_.row(person), own_values_.of_person(person));
  bind(person, agent, found.scene, call.tick());
  agents_.name[agent] = call.intern(people_.name(person));
  agents_.alive[agent] = people_.alive(person);
  if (!seen) own_values_.set_agent(call, person, agent);
  stored_.share(call, agent, people_.row(person));
  agents_.position[agent] =
      (by_the_door && agents_.walks(agent) ? data_.entrance(person, found) : data_.standing_point(person, found))
          .value_or(Vec3{});
  if (people_.alive(person) && !newcomer) unseen_.add(person, agent, seen);
  return agent;
}

void AgentSync::bind(PersonSlot person, Row agent, SceneIndex scene, Tick tick) {
  people_.set_agent(person, agents_.table.id(agent));
  agents_.person[agent] = people_.id(person);
  agents_.declared[agent] = people_.declared_name(person);
  agents_.plan[agent] = agents_.known_plan[agent] = people_.plan_name(person);
  agents_.scene[agent] = agents_.expected[agent] = scenes_.symbol_of(scene);
  agents_.followed[agent] = tick;
}

void AgentSync::dismiss(Call& call, PersonSlot person, Row agent) {
  catch_up(call);
  unseen_.leave(call, agent);
  if (people_.routine(person).places[0] != no_index) {
    people_.set_alive(person, agents_.alive[agent]);
    if (!agents_.alive[agent]) hold(call, person, agent, forever);
    if (agents_.off_schedule[agent]) hold(call, person, agent, *data_.now + lingers_);
  }
  stored_.keep(call, agent, people_.row(person), *data_.now);
  people_.set_agent(person, Id::none);
  // The row lasts to the end of this call, and must not be taken for an agent in want of a schedule.
  agents_.person[agent] = Id::none;
  agents_.plan[agent] = Symbol::none;
  call.remove(agents_.table, agents_.table.id(agent));
}

void AgentSync::clear(Call& call, PersonSlot person, bool forget) {
  const Row agent = agents_.table.row(people_.agent(person));
  if (people_.agent(person) != Id::none) report(call, person, data_.locate(person).scene, no_index, ReviewCause::time);
  people_.clear(call, person);
  if (agent != no_row) dismiss(call, person, agent);
  people_.set_agent(person, Id::none);
  if (!forget) return;
  stored_.forget(call, people_.id(person));
  people_.forget(call, person);
}

void AgentSync::direct(Call& call, PersonSlot person, Row agent, const Whereabouts& found, ReviewCause cause) {
  Whereabouts goal = found;
  if (agents_.off_schedule[agent]) {
    const Destination destination = timetable_.destination(people_.routine(person), *data_.now);
    goal = {scenes_.loads_with(destination.place), destination.place, destination.entry};
  }
  SceneIndex body = scenes_.find(body_scene(agent));
  const bool walks = agents_.walks(agent);
  if (!agents_.off_schedule[agent] && body != goal.scene &&
      (!walks || goal.held || cause == ReviewCause::skip || !next_point(person, body, goal))) {
    body = goal.scene;
    put(agent, body,
        walks && cause != ReviewCause::skip ? data_.entrance(person, goal) : data_.standing_point(person, goal));
  }

  const std::optional<Vec3> point = next_point(person, body, goal);
  const bool is_new = point && (agents_.walk[agent] == no_walk || agents_.destination[agent] != *point);
  if (!point) agents_.walk[agent] = no_walk;
  if (is_new) {
    agents_.destination[agent] = *point;
    agents_.walk[agent] = walk_pending;
  }
  const bool passive = agents_.follows(agent, call.tick()) || (is_new && !people_.is_player(person));
  const bool jumps = cause == ReviewCause::skip && passive && !goal.held && !agents_.off_schedule[agent] &&
                     can_jump(call, person, agent, goal, cause);
  if (jumps || (is_new && !walks)) put(agent, body, data_.standing_point(person, goal));
  agents_.scene[agent] = scenes_.symbol_of(body == goal.scene && !goal.trip ? goal.place : body);
  agents_.activity[agent] = goal.activity();
  agents_.spot[agent] = goal.spot();
  agents_.travelling[agent] = goal.trip || body != goal.scene;
}

/// Moves a body without walking it.
void AgentSync::put(Row agent, SceneIndex scene, const std::optional<Vec3>& position) {
  agents_.scene[agent] = scenes_.symbol_of(scene);
  if (!position || *position == agents_.position[agent]) return;
  agents_.position[agent] = *position;
  if (agents_.walk[agent] != no_walk) agents_.walk[agent] = walk_pending;
}

/// Where a body walks next on its way to `found`; none if there is nowhere to walk.
std::optional<Vec3> AgentSync::next_point(PersonSlot person, SceneIndex body, const Whereabouts& found) const {
  const std::optional<Vec3> goal = found.trip ? found.trip->leg_end : data_.standing_point(person, found);
  if (body == found.scene) return goal;
  const Scene& here = scenes_[body];
  if (here.kind == Scene::indoors && here.door) return here.door;
  if (!scenes_.has_ground(body)) return {};
  if (scenes_.has_ground(found.scene)) return goal;
  return here.kind == Scene::square ? scenes_[found.scene].door : std::nullopt;
}

void AgentSync::report(Call& call, PersonSlot person, SceneIndex from, SceneIndex to, ReviewCause cause) {
  const auto tell = [&](const Topic& topic, SceneIndex index, const char* key, SceneIndex other, const char* verb) {
    if (index == no_index || (!data_.tables.loaded(index) && !people_.is_player(person))) return;
    topic.emit(call, [&](Json& record) {
      const Scene& scene = scenes_[index];
      const std::string name = people_.name(person);
      record.field("person", name).field("agent", people_.agent(person)).field("scene", scene.name);
      if (other != no_index) record.field(key, scenes_[other].name);
      if (scene.kind == Scene::indoors && scene.door) record.key("door").list(*scene.door);
      record.field("at", data_.text_of(*data_.now)).field("skipped", cause == ReviewCause::skip);
      if (!people_.is_named(person) || scene.kind == Scene::square) record.field("detail", true);
      record.field("text", join(data_.words_for(*data_.now), ": ", name, verb, scene.name, "."));
    });
  };
  tell(departures_, from, "to", to, " leaves ");
  tell(arrivals_, to, "from", from, " comes to ");
}

void AgentSync::release_agents(Call& call, Moment since, std::vector<PersonSlot>& released) {
  for (Row agent = 0; agent < agents_.table.rows(); ++agent) {
    if (agents_.person[agent] == Id::none) continue;
    const PersonSlot person = slot_of(agents_.person[agent]);
    stored_.share(call, agent, people_.row(person));
    if (agents_.alive[agent] != people_.alive(person) && watch(call, agent) != no_index) released.push_back(person);
    if (!agents_.off_schedule[agent] || people_.is_player(person)) continue;
    hold(call, person, agent, since);
    released.push_back(person);
  }
}

void AgentSync::visit(Call& call, std::span<const PersonSlot> people, bool newcomers) {
  visited_.clear();
  for (const PersonSlot person : people) {
    if (people_.agent(person) != Id::none || !people_.alive(person)) continue;
    const Whereabouts found = data_.locate(person);
    if (found.scene == no_index) continue;
    spawn_agent(call, person, found, false, newcomers);
    visited_.push_back(person);
  }
  catch_up(call);
  // What a need does at its limit may be to remove the agent.
  if (!newcomers) call.remove_now();
  for (const PersonSlot person : visited_) {
    if (const Row agent = agents_.table.row(people_.agent(person)); agent != no_row) dismiss(call, person, agent);
  }
  if (!newcomers) call.remove_now();
}

}  // namespace tumult::schedule

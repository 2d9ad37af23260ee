// From the agents back to their people: deaths, new plans, and bodies that have moved to another scene.
#include "agent_sync.hpp"

namespace tumult::schedule {

PersonSlot AgentSync::watch(Call& call, Row agent) {
  if (agents_.person[agent] == Id::none) return agents_.plan[agent] != Symbol::none ? adopt(call, agent) : no_index;
  const PersonSlot person = slot_of(agents_.person[agent]);
  stored_.share(call, agent, people_.row(person));
  const bool alive = agents_.alive[agent];
  const bool follows = alive && agents_.follows(agent, call.tick());
  const bool moved = move_body(person, agent, follows);
  bool changed = moved;

  if (agents_.plan[agent] != agents_.known_plan[agent] && check_plan(call, agent)) {
    const DayPlan at_home;
    PersonSpec changes;
    changes.plan_name = agents_.known_plan[agent] = agents_.plan[agent];
    changes.plan = changes.plan_name != Symbol::none ? data_.plans.find(changes.plan_name) : &at_home;
    people_.replan(call, person, changes, {}, *data_.now);
    changed = true;
  }

  if (alive != people_.alive(person)) {
    people_.set_alive(person, alive);
    hold(call, person, agent, alive ? *data_.now : forever);
  } else if (follows && agents_.off_schedule[agent]) {
    hold(call, person, agent, *data_.now);
  } else if (!follows && body_scene(agent) != agents_.expected[agent]) {
    hold(call, person, agent, forever);
  } else if (!changed) {
    return no_index;
  }
  return person;
}

/// Works out which scene a body is in, and says whether that has changed.
bool AgentSync::move_body(PersonSlot person, Row agent, bool follows) {
  const Symbol was = body_scene(agent);
  if (follows && was == agents_.expected[agent]) {
    if (agents_.travelling[agent] && !agents_.walks(agent)) {
      agents_.position[agent] = data_.locate(person).position.value_or(agents_.position[agent]);
    }
    return false;
  }

  if (follows && agents_.walk[agent] == walk_done) {
    // It has reached the door, or the end of its walk, and is through.
    const Whereabouts found = data_.locate(person);
    if (found.scene == no_index) return true;
    const bool adjoining = scenes_.on_overworld(scenes_.find(was)) && scenes_.on_overworld(found.scene) &&
                           (scenes_[found.scene].kind == Scene::square || scenes_.has_ground(scenes_.find(was)));
    put(agent, found.scene, adjoining ? std::nullopt : data_.entrance(person, found));
    return true;
  }

  if (scenes_.has_all_ground(was)) return false;
  const SceneIndex under = scenes_.at(agents_.position[agent]);
  if (under == no_index || scenes_.symbol_of(under) == was || !scenes_.has_ground(scenes_.find(was))) return false;
  agents_.scene[agent] = scenes_.symbol_of(under);
  return true;
}

/// Makes a person of an agent that was spawned with a `plan`. Their home is the scene that they stand in.
PersonSlot AgentSync::adopt(Call& call, Row agent) {
  SceneIndex home = scenes_.at(agents_.position[agent]);
  if (home == no_index && !data_.loading.always().empty()) home = data_.loading.always().front();
  if (home == no_index) {
    agents_.plan[agent] = Symbol::none;
    call.fault(typed_at_, agents_.table, agents_.table.id(agent),
               "an agent has a `plan` but is in no scene; give the schedule one with `loaded: true`");
  }
  if (home == no_index || !check_plan(call, agent)) return no_index;

  PersonSpec& who = adopted_;
  who.name = people_.is_free(call.text(agents_.name[agent]), false) ? agents_.name[agent] : Symbol::none;
  who.places.resize(data_.plans.roles().size());
  who.places[0].clear();
  who.places[0].add({home, 1});
  who.plan_name = agents_.plan[agent];
  who.plan = data_.plans.find(who.plan_name);
  who.archetype = agents_.shared.archetype[agent];
  const PersonSlot person = people_.add(call, who, PersonOrigin::adopted).front();
  bind(person, agent, home, call.tick());
  hold(call, person, agent, *data_.now);
  return person;
}

/// Says whether the `plan` that an agent has been given exists. If not, it is a fault, and they keep their old one.
bool AgentSync::check_plan(const Call& call, Row agent) {
  const Symbol name = agents_.plan[agent];
  if (name == Symbol::none || data_.plans.find(name) != nullptr) return true;
  agents_.plan[agent] = agents_.known_plan[agent];
  call.fault(typed_at_, agents_.table, agents_.table.id(agent),
             join("an agent's `plan` is ", backquoted(call.text(name)), ", which is none of the schedule's `plans`"));
  return false;
}

}  // namespace tumult::schedule

// Turns people into agents and back, and keeps each agent and its person in agreement.
//
// While an agent follows its schedule, the timetable says where the person is and the body walks after it. When the
// agent does something else and ends up in another scene, the body says where the person is, through a detour.
//
// `review` must change nothing unless something that calls for a review has happened: after a load, everyone has one.
#pragma once

#include <tumult/unstable/archetypes.hpp>

#include "own_values.hpp"
#include "stored_agents.hpp"
#include "unseen_time.hpp"

namespace tumult::schedule {

/// Why someone is being looked at. Only in the ordinary course of `time` does anyone see them come in by the door.
enum class ReviewCause : std::uint8_t { time, skip, load };

class AgentSync {
 public:
  AgentSync(Setup& setup, ScheduleData& data);
  /// Once every plugin has defined its columns.
  void connect(Setup& setup);
  void start(const Call& call) const { own_values_.set_people(call); }
  void add_templates(const Call& call) const { own_values_.add_templates(call); }
  /// After a patch, brings agents into line with their people.
  void follow_patch(Call& call);

  /// Brings someone's agent, or their lack of one, into line with their whereabouts. Gives when to do so again.
  /// `before` is when people were last reviewed.
  Moment review(Call& call, PersonSlot person, ReviewCause cause, Moment before);
  /// Notices what has become of an agent. Gives the person to review, or `no_index`.
  PersonSlot watch(Call& call, Row agent);
  /// In a skip no tree runs, so whoever it had drawn away goes back to their plan. It lists them.
  void release_agents(Call& call, Moment since, std::vector<PersonSlot>& released);
  /// Makes agents for a moment of those who are out of sight, so that their needs catch up. If they are `newcomers`
  /// there is nothing to catch up on; otherwise the call must be one in which rows can be removed at once.
  void visit(Call& call, std::span<const PersonSlot> people, bool newcomers);
  bool has_needs() const { return static_cast<bool>(unseen_); }
  /// Brings up to date the needs of those who have appeared since the last call.
  void catch_up(Call& call) { unseen_.live(call); }

  /// The scene that must be loaded for an agent's body to be in sight. For one at a scene outdoors, it is the square.
  Symbol body_scene(Row agent) const {
    const Symbol scene = agents_.scene[agent];
    const SceneIndex index = scene != agents_.expected[agent] ? scenes_.find(scene) : no_index;
    return index != no_index ? scenes_.symbol_of(scenes_.loads_with(index)) : scene;
  }
  /// Puts an agent where a command has said that its person is.
  void place(PersonSlot person, Row agent);
  /// Takes someone out of every scene; with `forget`, out of the table too.
  void clear(Call& call, PersonSlot person, bool forget);

 private:
  Row spawn_agent(Call& call, PersonSlot person, const Whereabouts& found, bool by_the_door, bool newcomer = false);
  Whereabouts respect_locks(Call& call, PersonSlot person, Moment before);
  bool can_jump(const Call& call, PersonSlot person, Row agent, const Whereabouts& to, ReviewCause cause) const;

  Row spawn_like(Call& call, PersonSlot person) const;
  void dismiss(Call& call, PersonSlot person, Row agent);
  void bind(PersonSlot person, Row agent, SceneIndex scene, Tick tick);
  PersonSlot adopt(Call& call, Row agent);
  Whereabouts settle_whereabouts(Call& call, PersonSlot person, Row agent, ReviewCause cause);
  void direct(Call& call, PersonSlot person, Row agent, const Whereabouts& found, ReviewCause cause);
  bool move_body(PersonSlot person, Row agent, bool follows);

  void hold(Call& call, PersonSlot person, Row agent, Moment until);
  void put(Row agent, SceneIndex scene, const std::optional<Vec3>& position);
  std::optional<Vec3> next_point(PersonSlot person, SceneIndex body, const Whereabouts& found) const;
  void report(Call& call, PersonSlot person, SceneIndex from, SceneIndex to, ReviewCause cause);
  bool check_plan(const Call& call, Row agent);

  ScheduleData& data_;
  const Scenes& scenes_;
  const Timetable& timetable_;
  People& people_;
  ScheduledAgents& agents_;
  StoredAgents stored_;
  Place typed_at_;
  Moment lingers_;
  std::optional<Archetypes> archetypes_;
  OwnValues own_values_;
  UnseenTime unseen_;
  Topic arrivals_, departures_;
  std::vector<PersonSlot> visited_;
  PersonSpec adopted_{};  ///< Kept for its memory.
};

}  // namespace tumult::schedule

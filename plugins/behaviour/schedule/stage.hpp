// Turns people into agents and back, and keeps each agent and its person in agreement.
//
// While an agent follows its schedule, the timetable says where the person is and the body walks after it. When the
// agent does something else and ends up in another scene, the body says where the person is, through a detour.
//
// `review` must change nothing unless something that calls for a review has happened: after a load, everyone has one.
#pragma once

#include <tumult/services/needs.hpp>
#include <tumult/unstable/archetypes.hpp>

#include "memories.hpp"
#include "parts.hpp"

namespace tumult::schedule {

/// Why someone is being looked at. Only in the ordinary course of `time` does anyone see them come in by the door.
enum class Cause : std::uint8_t { time, skip, load };

class Stage {
 public:
  Stage(Setup& setup, Parts& parts);
  /// Once every plugin has defined its columns.
  void connect(Setup& setup);
  void restore(Call& call);

  /// Brings someone's agent, or their lack of one, into line with their whereabouts. Gives when to do so again.
  Moment review(Call& call, Slot person, Cause cause);
  /// Notices what has become of an agent. Gives the person to review, or `no_index`.
  Slot watch(Call& call, Row agent);
  /// Lives every agent through time that was skipped, from `since`.
  void live_through(Call& call, Moment since);
  /// Brings up to date the needs of those who have appeared since the last call.
  void catch_up(Call& call);

  /// Puts an agent where a command has said that its person is.
  void place(Slot person, Row agent);
  /// Takes someone out of every scene; with `forget`, out of the table too.
  void clear(Call& call, Slot person, bool forget);
  /// The person that an agent stands for or stood for, or `no_index`.
  Slot person_of(Id agent) const { return slot_of(agent) < cast_as_.size() ? cast_as_[slot_of(agent)] : no_index; }

 private:
  Row appear(Call& call, Slot person, const Whereabouts& found, Cause cause);
  void dismiss(Call& call, Slot person, Row agent);
  void bind(Slot person, Row agent, SceneIndex scene, Tick tick);
  Slot adopt(Call& call, Row agent);
  Whereabouts settle_whereabouts(Call& call, Slot person, Row agent, Cause cause);
  void direct(Call& call, Slot person, Row agent, const Whereabouts& found, Cause cause);
  bool move_body(Slot person, Row agent, bool follows);

  void hold(Call& call, Slot person, Row agent, Moment until);
  void put(Row agent, SceneIndex scene, const std::optional<Vec3>& position);
  std::optional<Vec3> next_point(Slot person, SceneIndex body, const Whereabouts& found) const;
  void report(Call& call, Slot person, SceneIndex from, SceneIndex to, Cause cause);
  const Plan* plan_named(const Call& call, Symbol name) const;

  Parts& parts_;
  const Scenes& scenes_;
  const Timetable& timetable_;
  People& people_;
  Agents& agents_;
  Memories memories_;
  Moment lingers_;
  Archetypes archetypes_;
  bool has_archetypes_ = false;
  Needs needs_;
  Topic arrivals_, departures_;
  std::vector<Slot> cast_as_;  ///< By the slot of an agent's id.
  std::vector<Row> behind_;    ///< Agents whose needs are behind, and by how many seconds.
  std::vector<double> behind_by_;
};

}  // namespace tumult::schedule

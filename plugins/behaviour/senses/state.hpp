// The content and the columns that the parts of the plugin share.
#pragma once

#include "geometry.hpp"
#include "host_rays.hpp"
#include "kinds.hpp"
#include "memory.hpp"
#include "observers.hpp"
#include "targets.hpp"

namespace tumult::senses {

struct SensesState {
  explicit SensesState(const Setup& setup)
      : agents(setup),
        look_period(std::max<Tick>(1, setup.to_ticks(setup.seconds("every", 0.2, "How often each agent looks")))),
        kinds(setup, agents.table),
        memory(setup.part(), agents, kinds),
        geometry(setup),
        targets(setup, kinds, agents, geometry),
        stimuli(setup, setup.table("stimuli", "Happenings for agents to notice", {.flags = TUMULT_QUEUE}),
                agents.table),
        host_rays(setup, agents.table),
        notices(setup.topic("senses.notice", "An agent notices a stimulus, or catches sight of something",
                            {{"agent", "integer", "Who notices"},
                             {"kind", "text", "The sight or stimulus"},
                             {"how", "one of seen|heard|seen and heard|told", "By which sense"},
                             {"at", "list of number", "Where the agent believes it to be"},
                             {"radius", "number", "How many metres out that may be"},
                             {"strength", "number", "1 if it is novel; less if the agent is used to it"},
                             {"reacts_in", "number", "Seconds until it acts on this"},
                             {"text", "text", "The same as a sentence"}})) {
    setup.reads(agents.name);
    setup.view([](Json& view) {
      view.field("kind", "detail").field("name", "senses.notice").field("topic", "senses.notice");
    });
  }

  /// Has an agent take in news, which its habit may weaken, and says whether it did.
  bool notice(const Call& call, const MemoryWriter& memory, Row agent, Belief& belief) const {
    if (!memory.learn(agent, agents.position[agent], belief)) return false;
    if (belief.news != never && notices.listening()) tell_of(call, agent, belief);
    return true;
  }
  void tell_of(const Call& call, Row agent, const Belief& belief) const {
    notices.emit(call, [&](Json& record) {
      record.field("agent", agents.table.id(agent)).field("kind", call.text(belief.kind));
      record.field("how", how_text(belief.how)).key("at").list(belief.at);
      record.field("radius", belief.radius).field("strength", belief.strength);
      record.field("reacts_in", call.to_seconds(std::max<Tick>(0, belief.news - call.tick())));
      const char* verb = (belief.how & TUMULT_TOLD) != 0   ? " is told of "
                         : (belief.how & TUMULT_SEEN) != 0 ? " sees "
                                                           : " hears ";
      record.field("text", join(agents.called(call, agent), verb, call.text(belief.kind)));
    });
  }

  /// From 0 to 1: how aware an agent is of a sight at a tick. It fades from the look that missed it.
  template <class View>
  float awareness(const Call& call, const View& view, std::size_t slot, Tick when) const {
    const BeliefKind& kind = *kinds.find(view.kind[slot]);
    const Tick unseen = view.in_sight(slot) ? 0 : std::max<Tick>(0, when - view.sensed[slot] - look_period);
    const float level = view.news[slot] == never ? view.amount[slot] : 1;
    return view.forgotten(slot, kind)
               ? 0
               : std::max(0.0F, level - static_cast<float>(call.to_seconds(unseen)) / kind.fades);
  }

  bool is_agent_in_sight(const MemoryReader& memory, std::size_t slot) const {
    return memory.in_sight(slot) && (kinds.find(memory.kind[slot])->bit & targets.agents().bits) != 0;
  }

  static const char* how_text(std::uint32_t how) {
    if ((how & TUMULT_TOLD) != 0) return "told";
    if ((how & TUMULT_HEARD) == 0) return "seen";
    return (how & TUMULT_SEEN) != 0 ? "seen and heard" : "heard";
  }

  Observers agents;
  Tick look_period;
  BeliefKinds kinds;
  MemoryColumns memory;
  SenseGeometry geometry;
  Targets targets;
  StimulusColumns stimuli;
  HostRays host_rays;
  Topic notices;
};

/// How many ticks after this one is the tick in which a delay ends.
inline Tick ticks_within(const Context& context, double seconds) {
  constexpr double float_rounding = 2e-6;
  return std::max<Tick>(0, context.to_ticks(seconds + float_rounding) - 1);
}

/// Expression functions and the service, which read beliefs.
void provide_recall(const Setup& setup, const SensesState& state);
/// The tree leaves and the command that make things happen.
void provide_actions(const Setup& setup, const SensesState& state);
/// The system by which squads share what they know. `learning` may read what senses use, and change memories.
void provide_squads(const Setup& learning, const SensesState& state, Value squad);
/// The inspector's panel.
void provide_panel(const Setup& setup, const SensesState& state);

}  // namespace tumult::senses

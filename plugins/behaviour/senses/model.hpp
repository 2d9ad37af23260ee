// The content and the columns that the parts of the plugin share.
#pragma once

#include "geometry.hpp"
#include "happenings.hpp"
#include "kinds.hpp"
#include "memory.hpp"
#include "observers.hpp"
#include "scene.hpp"

namespace senses {

struct Model {
  explicit Model(const Setup& setup)
      : agents(setup),
        kinds(setup, agents.table),
        memory(setup, agents.table, kinds),
        geometry(setup),
        scene(setup, kinds, agents, geometry),
        stimuli(setup, setup.table("stimuli", "Happenings for agents to notice", {.flags = TUMULT_QUEUE}),
                agents.table),
        queries(setup, agents.table),
        notices(setup.topic("senses.notice", "An agent notices a happening, or catches sight of something",
                            {{"agent", "integer", "Who notices"},
                             {"kind", "text", "The sight or stimulus"},
                             {"how", "one of seen|heard|seen and heard", "By which sense"},
                             {"at", "list of number", "Where the agent believes it to be"},
                             {"radius", "number", "How many metres out that may be"},
                             {"strength", "number", "1 if it is novel; less if the agent is used to it"}})) {}

  /// Has an agent take in news.
  void notice(const Call& call, const Minds& minds, Row agent, Belief belief) const {
    if (!minds.learn(agent, agents.position[agent], belief)) return;
    notices.emit(call, [&](Json& record) {
      record.field("agent", agents.table.id(agent)).field("kind", call.text(belief.kind));
      record.field("how", how_text(belief.details.how)).key("at").list(belief.details.at);
      record.field("radius", belief.details.radius).field("strength", belief.details.strength);
    });
  }

  bool is_agent_in_sight(const Recollection& recollection, std::size_t slot) const {
    return recollection.in_sight(slot) && (kinds.find(recollection.kind[slot])->bit & scene.agents().bits) != 0;
  }

  static const char* how_text(std::uint32_t how) {
    if ((how & TUMULT_HEARD) == 0) return "seen";
    return (how & TUMULT_SEEN) != 0 ? "seen and heard" : "heard";
  }

  Observers agents;
  Kinds kinds;
  Memory memory;
  Geometry geometry;
  Scene scene;
  HappeningColumns stimuli;
  Queries queries;
  Topic notices;
};

/// How many ticks after this one is the tick in which a delay ends.
inline Tick ticks_within(const Context& context, double seconds) {
  constexpr double float_rounding = 2e-6;
  return std::max<Tick>(0, context.to_ticks(seconds + float_rounding) - 1);
}

/// A list for each chunk of a table, which one system fills for the next. The lists keep their room between ticks.
template <class T>
class ChunkLists {
 public:
  explicit ChunkLists(std::uint32_t chunk) : chunk_(chunk) {}

  /// Serial. Empties the lists.
  void reset(Table table) {
    lists_.resize(std::max<std::size_t>(lists_.size(), table.rows() / chunk_ + 1));
    for (std::vector<T>& list : lists_) list.clear();
  }
  std::vector<T>& of(Row row) { return lists_[row / chunk_]; }
  const std::vector<std::vector<T>>& all() const { return lists_; }

 private:
  std::uint32_t chunk_;
  std::vector<std::vector<T>> lists_;
};

/// Expression functions and the service, which read beliefs.
void provide_recall(const Setup& setup, const Model& model);
/// The tree leaves and the command that make things happen.
void provide_actions(const Setup& setup, const Model& model);
/// The inspector's panel.
void provide_panel(const Setup& setup, const Model& model);

}  // namespace senses

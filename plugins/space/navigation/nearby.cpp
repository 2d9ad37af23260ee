// Who is near whom: the leaves FindNearest and CountNear, and the command map.near.
#include <algorithm>
#include <tumult/kinds/behaviour.hpp>
#include <tumult/unstable/queries.hpp>

#include "level.hpp"

namespace tumult::navigation {
namespace {

constexpr PortSpec within_port{"within", TUMULT_PORT_NUMBER, "How far to look, in metres", "10"};
constexpr PortSpec where_port{"where", TUMULT_PORT_CONSTANT,
                              "A condition on the other's columns, in which `seeker` is the agent who looks", optional};
constexpr PortSpec seen_port{"seen", TUMULT_PORT_NUMBER, "Whether walls and closed doors hide others", "true"};

/// The query of other living agents that one use of a leaf asks.
class NearbyAgents {
 public:
  NearbyAgents(Setup& setup, const Use& use, const Level& level, const char* shown_as)
      : seen_(use.port("seen")), must_see_(setup) {
    level.agents.expect(setup, use.table(), use.place());
    const Port within = use.port("within");
    const Port where = use.port("where");
    const auto resolve = [&](std::string_view name) -> std::optional<tumult_binding> {
      if (name != "metres") return std::nullopt;
      return within.column() != nullptr ? bind_column(within.column()) : bind_number(within.number(0));
    };
    Vocabulary names{.table = level.agents.table, .resolve = resolve};
    std::string sight;
    if (level.has_sight() && seen_.column() != nullptr) {
      names.inputs.push_back(row_input<bool>("seen"));
      sight = ", 'not seen or in_sight(self, candidate)'";
    } else if (level.has_sight() && seen_.flag(0)) {
      sight = ", 'in_sight(self, candidate)'";
    }
    const std::string test(where.text());
    const Source source(test, where.place());
    query_ = Query::built_in(
        setup, join("{rows: agents, within: metres, if: [alive", sight, "], pick: nearest}"), use.place(), names,
        {std::string(use.tree_name()), where ? Value(source) : Value(), shown_as, [this](const Call& call, Row seeker) {
           ask(call, {&seeker, 1});
         }});
  }

  /// With `counts`, it counts them and picks none.
  std::span<const tumult_pick> ask(const Call& call, std::span<const Row> seekers, std::uint32_t* counts = nullptr) {
    std::vector<std::uint8_t>& must_see = must_see_[call];
    must_see.clear();
    if (seen_.column() != nullptr) {
      for (const Row row : seekers) must_see.push_back(seen_.flag(row) ? 1 : 0);
    }
    const void* const input = must_see.data();
    const Batch batch = Batch(seekers).with(&input);
    return picks_of(query_.ask(call, {.seekers = batch.raw(), .counts = counts}));
  }

 private:
  Port seen_;
  Query query_;
  PerWorker<std::vector<std::uint8_t>> must_see_;
};

struct FindNearest {
  static constexpr std::array ports{
      within_port, where_port, seen_port,
      PortSpec{"found", TUMULT_PORT_ID, "Gets the nearest; it is left alone if there is none", optional, 1}};

  FindNearest(Setup& setup, const Use& use, const Level& level)
      : nearby(setup, use, level, "FindNearest"), found(use.port("found").column()) {}

  void start(Call& call, const AgentBatch& agents) {
    for (std::size_t index = 0; index < agents.size(); ++index) agents.status(index) = Status::failure;
    for (const tumult_pick& pick : nearby.ask(call, agents.rows())) {
      agents.status(pick.seeker) = Status::success;
      if (found) found[agents.rows()[pick.seeker]] = Id{pick.id};
    }
  }

  NearbyAgents nearby;
  Write<Id> found;
};

struct CountNear {
  static constexpr std::array ports{within_port, where_port, seen_port,
                                    PortSpec{"count", TUMULT_PORT_NUMBER, "Gets how many", required, 1}};

  CountNear(Setup& setup, const Use& use, const Level& level)
      : nearby(setup, use, level, nullptr), count(use.port("count").column()), counts(setup) {}

  void start(Call& call, const AgentBatch& agents) {
    std::vector<std::uint32_t>& others = counts[call];
    others.resize(agents.size());
    nearby.ask(call, agents.rows(), others.data());
    for (std::size_t index = 0; index < agents.size(); ++index) {
      agents.status(index) = Status::success;
      visit_type(count->type,
                 [&]<class T>(T) { Write<T>{count}[agents.rows()[index]] = static_cast<T>(others[index]); });
    }
  }

  NearbyAgents nearby;
  const tumult_column* count;
  PerWorker<std::vector<std::uint32_t>> counts;
};

// One question does not repay an index.
void answer_near(const Level& level, const Call& call, Value params, Json& out) {
  if (!is_position(params["position"])) throw Error("`position` is [x, y] or [x, y, z], in metres");
  const Vec3 centre = level.axes.position_given(params["position"]);
  std::vector<std::pair<float, Id>> found;
  for (Row row = 0; row < level.agents.table.rows(); ++row) {
    const Vec3& position = level.agents.position[row];
    const float metres = distance(centre, position);
    if (!(metres <= params["within"].real())) continue;
    if (params["seen"].flag() && !level.in_sight(call, centre, position)) continue;
    found.emplace_back(metres, level.agents.table.id(row));
  }
  std::sort(found.begin(), found.end());
  out.array([&] {
    for (const auto& each : found) out.object([&] { out.field("id", each.second).field("distance", each.first); });
  });
}

}  // namespace

void add_neighbour_queries(const Setup& setup, const Level& level) {
  provide_behaviour<FindNearest>(setup.part(), "FindNearest", "Succeeds if another living agent is near", level);
  provide_behaviour<CountNear>(setup.part(), "CountNear", "Counts the other living agents who are near", level);
  setup.query({"map.near",
               "The agents near a position, nearest first",
               {{"position", "any", "[x, y] in metres"},
                {"within", "number 0..", "Metres"},
                {"seen", "bool", "Whether to leave out those behind walls and closed doors", "false"}}},
              [&level](Call& call, Value params, Json& out) { answer_near(level, call, params, out); });
}

}  // namespace tumult::navigation

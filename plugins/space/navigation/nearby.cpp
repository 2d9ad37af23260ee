// Who is near whom: the leaves FindNearest and CountNear, and the command map.found.
#include <tumult/kinds/behaviour.hpp>
#include <tumult/services/expressions.hpp>
#include <tumult/unstable/agent_index.hpp>

#include "level.hpp"

namespace tumult::navigation {
namespace {

constexpr PortSpec within_port{"within", TUMULT_PORT_NUMBER, "How far to look, in metres", "10"};
constexpr PortSpec where_port{"where", TUMULT_PORT_CONSTANT,
                              "A condition on the other's columns, in which `seeker` is the agent who looks", optional};
constexpr PortSpec seen_port{"seen", TUMULT_PORT_NUMBER, "Whether walls and closed doors hide others", "true"};

/// The other living agents that one use of a leaf asks about.
class NearbyAgents {
 public:
  NearbyAgents(Setup& setup, const Use& use, const Level& level)
      : level_(level),
        agents_(level.agents),
        within_(use.port("within")),
        seen_(use.port("seen")),
        index_(AgentIndex::use(setup, within_.column() != nullptr ? 10 : static_cast<float>(within_.number(0)))),
        scratch_(setup) {
    agents_.expect(setup, use.table(), use.place());
    setup.inherit(level.reader.scope());
    setup.reads(agents_.alive);
    setup.reads_own(agents_.position);
    if (const Port where = use.port("where")) {
      const std::string text(where.text());
      const Setup asking = setup.part();
      const Vocabulary names{agents_.table, {input<Id>("seeker", agents_.table)}};
      where_ = Expressions(asking).condition(Source(text, where.place()), names);
      setup.inherit_any_row(asking.scope());
    }
  }

  /// Calls `visit(row, distance squared)` for each.
  template <class Visit>
  void each(const Call& call, Row seeker, Visit&& visit) {
    Scratch& found = scratch_[call];
    found.rows.clear();
    found.others.clear();
    const Vec3 eye = agents_.position[seeker];
    const auto radius = static_cast<float>(within_.number(seeker));
    index_.neighbours().within(eye, radius, [&](const Neighbours::Entry& entry, float squared) {
      const Row row = index_.row_now(entry);
      if (row == no_row || row == seeker || !agents_.alive[row]) return;
      found.rows.push_back(row);
      found.others.push_back({entry.position, squared});
    });
    found.suits.assign(found.rows.size(), 1);
    if (where_ && !found.rows.empty()) {
      const Id id = agents_.table.id(seeker);
      const void* const input = &id;
      where_.evaluate(call, Batch(found.rows).with(&input), reinterpret_cast<bool*>(found.suits.data()));
    }
    const bool must_see = seen_.number(seeker) != 0;
    for (std::size_t at = 0; at < found.rows.size(); ++at) {
      if (found.suits[at] == 0) continue;
      if (must_see && !level_.in_sight(call, eye, found.others[at].position)) continue;
      visit(found.rows[at], found.others[at].squared);
    }
  }

 private:
  struct Other {
    Vec3 position;
    float squared;
  };
  struct Scratch {
    std::vector<Row> rows;
    std::vector<Other> others;
    std::vector<std::uint8_t> suits;
  };

  const Level& level_;
  const Agents& agents_;
  Port within_;
  Port seen_;
  const AgentIndex& index_;
  Program where_;
  PerWorker<Scratch> scratch_;
};

struct FindNearest {
  static constexpr std::array ports{
      within_port, where_port, seen_port,
      PortSpec{"found", TUMULT_PORT_ID, "Gets the nearest; it is left alone if there is none", optional, 1}};

  FindNearest(Setup& setup, const Use& use, const Level& level)
      : nearby(setup, use, level), table(use.table()), found(use.port("found").column()) {}

  Status start(Call& call, Row seeker) {
    std::optional<std::pair<float, Id>> nearest;
    nearby.each(call, seeker, [&](Row row, float squared) {
      const std::pair other(squared, table.id(row));
      if (!nearest || other < *nearest) nearest = other;
    });
    if (nearest && found) found[seeker] = nearest->second;
    return success_if(nearest.has_value());
  }

  NearbyAgents nearby;
  Table table;
  Write<Id> found;
};

struct CountNear {
  static constexpr std::array ports{within_port, where_port, seen_port,
                                    PortSpec{"count", TUMULT_PORT_NUMBER, "Gets how many", required, 1}};

  CountNear(Setup& setup, const Use& use, const Level& level)
      : nearby(setup, use, level), count(use.port("count").column()) {}

  Status start(Call& call, Row seeker) {
    std::uint32_t others = 0;
    nearby.each(call, seeker, [&](Row, float) { ++others; });
    visit_type(count->type, [&]<class T>(T) { Write<T>{count}[seeker] = static_cast<T>(others); });
    return Status::success;
  }

  NearbyAgents nearby;
  const tumult_column* count;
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

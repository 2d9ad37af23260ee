// Who is near whom: the leaves FindNearest and CountNear, and the command map.near.
#include <tumult/kinds/behaviour.hpp>
#include <tumult/neighbours.hpp>
#include <tumult/services/access.hpp>
#include <tumult/services/expressions.hpp>

#include "terrain.hpp"

namespace map {
namespace {

using tumult::Call;
using tumult::Id;
using tumult::PortSpec;
using tumult::Row;

/// Where everyone stood in this tick's sense phase. It is kept only if some tree asks.
class Crowd {
 public:
  Crowd(const tumult::Setup& setup, const Terrain& terrain) : terrain(terrain), setup_(setup.part()) {}

  /// Readies the index for a leaf that looks about this far.
  void serve(const tumult::Setup& user, float radius) {
    user.uses_cache("map.crowd", TUMULT_READ);
    radius = std::max(radius, terrain.grid.metres);
    const bool first = square_ == 0;
    square_ = first ? radius : std::min(square_, radius);
    if (!first) return;
    setup_.reads(terrain.agents.position);
    setup_.uses_cache("map.crowd", TUMULT_WRITE);
    setup_.system({.name = "map.crowd", .phase = tumult::Phase::sense}, [this](Call&) {
      index_.build(terrain.agents.position.all(), square_);
      ids_.assign(terrain.agents.table.ids().begin(), terrain.agents.table.ids().end());
    });
  }

  /// Calls `visit(row, position, distance squared)` for each who is still there.
  template <class Visit>
  void within(const Vec3& centre, float radius, Visit&& visit) const {
    index_.within(centre, radius, [&](const tumult::Neighbours::Entry& entry, float squared) {
      const Row row = terrain.agents.table.row(ids_[entry.row]);
      if (row != tumult::no_row) visit(row, entry.position, squared);
    });
  }

  const Terrain& terrain;

 private:
  tumult::Setup setup_;
  float square_ = 0;
  tumult::Neighbours index_;
  std::vector<Id> ids_;
};

constexpr PortSpec within_port{"within", TUMULT_PORT_NUMBER, "How far to look, in metres", "10"};
constexpr PortSpec where_port{"where", TUMULT_PORT_CONSTANT,
                              "A condition on the other's columns, in which `seeker` is the agent who looks",
                              tumult::optional};
constexpr PortSpec seen_port{"seen", TUMULT_PORT_NUMBER, "Whether walls and closed doors hide others", "true"};

/// The other living agents that one use of a leaf asks about.
class Lookout {
 public:
  Lookout(tumult::Setup& setup, const tumult::Use& use, Crowd& crowd)
      : crowd_(crowd),
        agents_(crowd.terrain.agents),
        within_(use.port("within")),
        seen_(use.port("seen")),
        scratch_(setup) {
    agents_.expect(setup, use.table(), use.place());
    crowd.serve(setup, within_.column() != nullptr ? 10 : static_cast<float>(within_.number(0)));
    setup.reads(agents_.position, agents_.alive, crowd.terrain.doors.open, crowd.terrain.doors.locked);
    use.reads_others(agents_.alive.raw());
    if (const tumult::Port where = use.port("where")) {
      const std::string text(where.text());
      const tumult::Setup asking = setup.part();
      const tumult::Vocabulary names{agents_.table, {tumult::input<Id>("seeker", agents_.table)}};
      where_ = tumult::Expressions(asking).condition(tumult::Source(text, where.place()), names);
      setup.inherit(asking.scope());
      // The condition runs on other agents' rows, so all that it and its functions read is read there.
      for (const tumult_column* column : tumult::columns_used(asking)) use.reads_others(column);
    }
  }

  /// Calls `visit(row, distance squared)` for each.
  template <class Visit>
  void each(const Call& call, Row seeker, Visit&& visit) {
    Scratch& near = scratch_[call];
    near.rows.clear();
    near.others.clear();
    const Vec3 eye = agents_.position[seeker];
    crowd_.within(eye, static_cast<float>(within_.number(seeker)), [&](Row row, const Vec3& position, float squared) {
      if (row == seeker || !agents_.alive[row]) return;
      near.rows.push_back(row);
      near.others.push_back({position, squared});
    });
    near.suits.assign(near.rows.size(), 1);
    if (where_ && !near.rows.empty()) {
      const Id id = agents_.table.id(seeker);
      const void* const input = &id;
      where_.evaluate(call, tumult::Batch(near.rows).with(&input), reinterpret_cast<bool*>(near.suits.data()));
    }
    const Terrain& terrain = crowd_.terrain;
    const bool must_see = seen_.number(seeker) != 0;
    for (std::size_t at = 0; at < near.rows.size(); ++at) {
      if (near.suits[at] == 0) continue;
      if (must_see && !terrain.sight.clear(terrain.grid.cell_of(eye), terrain.grid.cell_of(near.others[at].position))) {
        continue;
      }
      visit(near.rows[at], near.others[at].squared);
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

  const Crowd& crowd_;
  const tumult::Agents& agents_;
  tumult::Port within_;
  tumult::Port seen_;
  tumult::Program where_;
  tumult::PerWorker<Scratch> scratch_;
};

struct FindNearest {
  static constexpr std::array ports{
      within_port, where_port, seen_port,
      PortSpec{"found", TUMULT_PORT_ID, "Gets the nearest; it is left alone if there is none", tumult::optional, 1}};

  FindNearest(tumult::Setup& setup, const tumult::Use& use, Crowd& crowd)
      : lookout(setup, use, crowd), table(use.table()), found(use.port("found").column()) {}

  tumult::Status start(Call& call, Row seeker) {
    std::optional<std::pair<float, Id>> nearest;
    lookout.each(call, seeker, [&](Row row, float squared) {
      const std::pair other(squared, table.id(row));
      if (!nearest || other < *nearest) nearest = other;
    });
    if (nearest && found) found[seeker] = nearest->second;
    return tumult::success_if(nearest.has_value());
  }

  Lookout lookout;
  tumult::Table table;
  tumult::Write<Id> found;
};

struct CountNear {
  static constexpr std::array ports{within_port, where_port, seen_port,
                                    PortSpec{"count", TUMULT_PORT_NUMBER, "Gets how many", tumult::required, 1}};

  CountNear(tumult::Setup& setup, const tumult::Use& use, Crowd& crowd)
      : lookout(setup, use, crowd), count(use.port("count").column()) {}

  tumult::Status start(Call& call, Row seeker) {
    std::uint32_t others = 0;
    lookout.each(call, seeker, [&](Row, float) { ++others; });
    tumult::visit_type(count->type, [&]<class T>(T) { tumult::Write<T>{count}[seeker] = static_cast<T>(others); });
    return tumult::Status::success;
  }

  Lookout lookout;
  const tumult_column* count;
};

// One question does not repay an index.
void answer_near(const Terrain& terrain, tumult::Value params, tumult::Json& out) {
  if (!tumult::is_position(params["position"])) throw tumult::Error("'position' is [x, y] or [x, y, z], in metres");
  const Vec3 centre = tumult::to_position(params["position"]);
  std::vector<std::pair<float, Id>> found;
  for (Row row = 0; row < terrain.agents.table.rows(); ++row) {
    const Vec3& position = terrain.agents.position[row];
    const float metres = tumult::distance(centre, position);
    if (!(metres <= params["within"].real())) continue;
    if (params["seen"].flag() && !terrain.sight.clear(terrain.grid.cell_of(centre), terrain.grid.cell_of(position))) {
      continue;
    }
    found.emplace_back(metres, terrain.agents.table.id(row));
  }
  std::sort(found.begin(), found.end());
  out.array([&] {
    for (const auto& each : found) out.object([&] { out.field("id", each.second).field("distance", each.first); });
  });
}

}  // namespace

void add_neighbour_queries(const tumult::Setup& setup, const Terrain& terrain) {
  auto& crowd = setup.keep<Crowd>(setup, terrain);
  tumult::provide_behaviour<FindNearest>(setup.part(), "FindNearest", "Succeeds if another living agent is near",
                                         crowd);
  tumult::provide_behaviour<CountNear>(setup.part(), "CountNear", "Counts the other living agents who are near", crowd);
  setup.query({"map.near",
               "The agents near a position, nearest first",
               {{"position", "any", "[x, y] in metres"},
                {"within", "number 0..", "Metres"},
                {"seen", "bool", "Whether to leave out those behind walls and closed doors", "false"}}},
              [&terrain](Call&, tumult::Value params, tumult::Json& out) { answer_near(terrain, params, out); });
}

}  // namespace map

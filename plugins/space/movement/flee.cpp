// The leaf Flee. Its refuge is a query: of the places that lie so far off along a path, the one that the threat has
// furthest to go to.
#include <algorithm>
#include <tumult/unstable/queries.hpp>
#include <vector>

#include "leaves.hpp"

namespace tumult::movement {
namespace {

class Flee : public WalkingLeaf {
 public:
  using Memory = Trip;  ///< It has no ticket while it waits for its turn to choose a refuge.
  static constexpr std::array ports{target_port,
                                    PortSpec{"distance", TUMULT_PORT_NUMBER, "How far to go at most, in metres", "15"},
                                    pace_port, pause_port};

  Flee(Setup& setup, const Use& use, const Walks& walks)
      : WalkingLeaf(setup, use, walks),
        threat_(setup, use),
        distance_(use.port("distance")),
        pause_(use.port("pause")),
        danger_(Setup(walks.scope())
                    .private_column<float>(use.table(), "flee_danger",
                                           "How far the threat was from its refuge when it chose that")),
        scratch_(setup) {
    if (!use.port("target")) setup.error(use.place(), "Flee needs a `target` to flee from");
    // A threat that has no way to a point, and so a path of 1e12, still counts by its distance. A refuge that the
    // threat is nearer to than the agent has walked is on the threat's far side.
    const char* const safety = level_ ? "max(path_length(threat, candidate) % 1e12, distance(threat, candidate))"
                                      : "distance(threat, candidate)";
    const Vocabulary names{use.table(),
                           {row_input<Vec3>("threat"), row_input<float>("metres"), row_input<double>("heading"),
                            row_input<float>("safe_enough")}};
    refuge_ = Query::built_in(setup,
                              join("{ring: {radius: metres, points: 12, turn: heading, along_paths: true}, score: '",
                                   safety, "', score_above: 'max(walked, safe_enough)'}"),
                              use.place(), names,
                              {.tree = std::string(use.tree_name()),
                               .shown_as = "Flee",
                               .rehearse = [this](const Call& call, Row row) { rehearse(call, row); }});
  }

  void start(Call& call, const AgentBatch& agents) {
    Seekers& seekers = scratch_[call];
    seekers.list.clear();
    for (Row index = 0; index < agents.size(); ++index) enlist(agents, index, seekers);
    choose_refuges(call, agents, seekers);
  }

  void tick(Call& call, const AgentBatch& agents) {
    Seekers& seekers = scratch_[call];
    seekers.list.clear();
    for (Row index = 0; index < agents.size(); ++index) {
      const Row row = agents.rows()[index];
      Trip& trip = agents.memory<Trip>(row);
      if (trip.ticket == 0 || is_overtaken(row, trip)) {
        enlist(agents, index, seekers);
      } else {
        agents.status(index) = status_after(call, row, trip, pause_);
      }
    }
    // Those who still stand go before those who are only thinking again.
    std::ranges::sort(seekers.list, {}, [&](const Seeker& each) {
      return std::pair(agents.memory<Trip>(each.row).ticket != 0, each.index);
    });
    choose_refuges(call, agents, seekers);
  }

  void halt(Call&, Row row, Trip& trip) const { walks_.stop(row, trip.ticket); }

 private:
  struct Seeker {
    Row index;  ///< In the leaf's batch.
    Row row;
    Vec3 threat;
    std::optional<Vec3> refuge{};
  };
  struct Seekers {
    std::vector<Seeker> list;
    // The query's batch and inputs.
    std::vector<Row> rows;
    std::vector<Vec3> threats;
    std::vector<float> metres;
    std::vector<double> headings;
    std::vector<float> safe_enough;
  };

  /// Whether the threat has gained a good part of the way to the agent's refuge, or has got between them.
  bool is_overtaken(Row row, const Trip& trip) const {
    const Vec3* threat = threat_.of(row);
    if (threat == nullptr || walks_.progress(row, trip.ticket) != Progress::under_way) return false;
    const float gained = danger_[row] - distance(*threat, walks_.destination[row]);
    return gained > std::max(level_.level().spacing, distance(*threat, position(row)) / 2);
  }

  void enlist(const AgentBatch& agents, Row index, Seekers& seekers) const {
    const Vec3* threat = threat_.of(agents.rows()[index]);
    agents.status(index) = threat != nullptr ? Status::running : Status::failure;
    if (threat != nullptr) seekers.list.push_back({index, agents.rows()[index], *threat});
  }

  /// Runs the query at a share of the distance for those with no refuge yet, and gives how many had their turn.
  std::size_t look(const Call& call, Seekers& all, std::span<Seeker> seekers, double share, bool paced) const {
    // Each has a path to measure before the query is asked, so no more are prepared than a short tick could serve.
    constexpr std::size_t most_paced = 32;
    if (paced && call.dt() < 0.1) seekers = seekers.first(std::min(seekers.size(), most_paced));
    all.rows.clear();
    all.threats.clear();
    all.metres.clear();
    all.headings.clear();
    all.safe_enough.clear();
    for (const Seeker& seeker : seekers) {
      const Vec3& from = position(seeker.row);
      const auto metres = static_cast<float>(distance_.number(seeker.row) * share);
      const float present = std::max(level_.path_length(call, seeker.threat, from), distance(seeker.threat, from));
      all.rows.push_back(seeker.row);
      all.threats.push_back(seeker.threat);
      all.metres.push_back(metres);
      all.headings.push_back(dice(call, seeker.row).uniform());
      all.safe_enough.push_back(present + std::min(metres, level_.level().spacing) / 4);
    }
    const std::array<const void*, 4> inputs{all.threats.data(), all.metres.data(), all.headings.data(),
                                            all.safe_enough.data()};
    const Batch batch = Batch(all.rows).with(inputs.data());
    const tumult_query_result result = refuge_.ask(call, {.seekers = batch.raw(), .paced = paced ? 1U : 0U});
    for (const tumult_pick& pick : picks_of(result)) seekers[pick.seeker].refuge = position_of(pick);
    return result.served;
  }

  /// Gives those who had their turn. Someone in a small space may have only a little way to go.
  std::span<Seeker> find_refuges(const Call& call, Seekers& all) const {
    const std::span served = std::span(all.list).first(look(call, all, all.list, 1, true));
    std::span lacking = served;
    for (const double share : {0.4, 0.15}) {
      const auto found = [](const Seeker& each) { return each.refuge.has_value(); };
      std::ranges::sort(lacking, {}, [&](const Seeker& each) { return std::pair(!found(each), each.index); });
      lacking = lacking.subspan(static_cast<std::size_t>(std::ranges::count_if(lacking, found)));
      if (!lacking.empty()) look(call, all, lacking, share, false);
    }
    return served;
  }

  void choose_refuges(const Call& call, const AgentBatch& agents, Seekers& seekers) const {
    if (seekers.list.empty()) return;
    for (const Seeker& seeker : find_refuges(call, seekers)) {
      Trip& trip = agents.memory<Trip>(seeker.row);
      if (seeker.refuge) {
        danger_[seeker.row] = distance(seeker.threat, *seeker.refuge);
        agents.status(seeker.index) = go(call, seeker.row, trip, *seeker.refuge);
      } else {
        walks_.stop(seeker.row, trip.ticket);
        agents.status(seeker.index) = Status::failure;
      }
    }
  }

  /// Shows where it would run now, if the threat is near enough to matter.
  void rehearse(const Call& call, Row row) {
    const Vec3* threat = threat_.of(row);
    if (threat == nullptr || distance(*threat, position(row)) > 2 * distance_.number(row)) return;
    scratch_[call].list = {{0, row, *threat}};
    find_refuges(call, scratch_[call]);
  }

  Target threat_;
  Port distance_;
  Port pause_;
  Write<float> danger_;
  Query refuge_;
  PerWorker<Seekers> scratch_;
};

}  // namespace

void add_flee(const Setup& setup, const Walks& walks) {
  provide_behaviour<Flee>(setup, "Flee", "Runs from a target, and fails if cornered", walks);
}

}  // namespace tumult::movement

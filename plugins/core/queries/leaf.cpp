// The tree leaf `Find`.
#include <algorithm>
#include <cmath>
#include <limits>
#include <tumult/kinds/behaviour.hpp>
#include <tumult/unstable/queries.hpp>
#include <utility>

#include "named.hpp"

namespace tumult::queries {
namespace {

class FindLeaf {
 public:
  static constexpr std::array ports{
      PortSpec{"query", TUMULT_PORT_CONSTANT, "The query's name", required},
      PortSpec{"found", TUMULT_PORT_ID, "Gets the best row, if the query is of rows", optional, 1},
      PortSpec{"at", TUMULT_PORT_POSITION, "Gets the best point, or that row's position", optional, 1},
      PortSpec{"score", TUMULT_PORT_NUMBER, "Gets its score", optional, 1}};

  FindLeaf(Setup& setup, const Use& use, const NamedQueries& all)
      : found_(use.port("found").column()), at_(use.port("at").column()), score_(use.port("score").column()) {
    const Port name = use.port("query");
    const NamedQuery* const named = find_query(all, setup, name.text(), name.place());
    if (named == nullptr) return;
    if (named->seekers() != use.table().name()) {
      setup.error(name.place(), join("a tree can run the query ", backquoted(name.text()),
                                     " only if it has `for: ", use.table().name(), "`"));
    }
    const Table rows = setup.find_table(named->source["rows"].text());
    if (found_ && !named->source["rows"]) {
      setup.error(use.port("found").place(),
                  join("the query ", backquoted(name.text()), " finds points, which go in the port `at`"));
    } else if (found_ && rows && found_.raw()->target != nullptr && found_.raw()->target != rows.raw()) {
      setup.error(use.port("found").place(),
                  join(backquoted(found_.raw()->name), " cannot hold a row of ", backquoted(rows.name()),
                       "; declare it as a column of the type `id of ", rows.name(), "`"));
    }
    if (at_ && rows && !PositionColumn(rows)) {
      setup.error(use.port("at").place(), join(backquoted(rows.name()), " has no `position` to give"));
    }
    setup.inherit(named->setup.scope());
    query_ = named->query;
  }

  void start(Call& call, const AgentBatch& agents) const {
    for (std::size_t index = 0; index < agents.size(); ++index) agents.status(index) = Status::failure;
    for (const tumult_pick& pick : run_query(*query_, call, Batch(agents.rows()))) {
      if (std::exchange(agents.status(pick.seeker), Status::success) == Status::success) continue;
      const Row row = agents.rows()[pick.seeker];
      if (found_) found_[row] = Id{pick.id};
      if (at_) at_[row] = position_of(pick);
      if (score_ != nullptr) store_score(row, pick.score);
    }
  }

 private:
  void store_score(Row row, double score) const {
    visit_type(score_->type, [&]<class T>(T) {
      if constexpr (std::is_arithmetic_v<T>) {
        // Just inside the limits, since those of a 64-bit type are not exact as doubles.
        const double limit = std::nextafter(static_cast<double>(std::numeric_limits<T>::max()), 0.0);
        const double held = std::max(score, static_cast<double>(std::numeric_limits<T>::lowest()));
        Write<T>{score_}[row] = held > limit ? std::numeric_limits<T>::max() : static_cast<T>(held);
      }
    });
  }

  const CompiledQuery* query_ = nullptr;
  Write<Id> found_;
  Write<Vec3> at_;
  const tumult_column* score_;
};

}  // namespace

void add_find_leaf(const Setup& setup, const NamedQueries& all) {
  provide_behaviour<FindLeaf>(
      setup, "Find", "Runs a query, and succeeds if it picks something; its outputs are left alone if not", all);
}

}  // namespace tumult::queries

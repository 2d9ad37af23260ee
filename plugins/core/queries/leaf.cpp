// The tree leaf `Find`.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <tumult/kinds/behaviour.hpp>
#include <tumult/unstable/queries.hpp>
#include <tumult/unstable/undecided.hpp>
#include <utility>

#include "named.hpp"

namespace tumult::queries {
namespace {

class FindLeaf {
 public:
  using Memory = std::uint16_t;  ///< How many ticks it has waited for its turn.
  static constexpr std::array ports{
      PortSpec{"query", TUMULT_PORT_CONSTANT, "The query's name", required},
      PortSpec{"found", TUMULT_PORT_ID, "Gets the best row, if the query is of rows", optional, 1},
      PortSpec{"at", TUMULT_PORT_POSITION, "Gets the best point, or that row's position", optional, 1},
      PortSpec{"score", TUMULT_PORT_NUMBER, "Gets its score", optional, 1}};

  FindLeaf(Setup& setup, const Use& use, const NamedQueries& all)
      : found_(use.port("found").column()),
        at_(use.port("at").column()),
        score_(use.port("score").column()),
        queues_(setup) {
    const Port name = use.port("query");
    const NamedQuery* const named = find_query(all, setup, name.text(), name.place());
    if (named == nullptr) return;
    named->users->trees.push_back(symbol(use.tree_name()));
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
    // The query may name any column, so it waits until they all exist.
    const auto compile = [this, named, use](const Setup& own) {
      const std::string tree(use.tree_name());
      auto& query = own.keep<CompiledQuery>(own);
      const Vocabulary seekers{.table = use.table(), .stream_key = symbol(tree)};
      if (compile_query(own, named->source, seekers, {.tree = tree.c_str()}, query)) query_ = &query;
    };
    if (named->seekers() == use.table().name()) setup.on_connect(compile, TUMULT_STAGE_COMPILE);
  }

  void start(Call& call, const AgentBatch& agents) {
    serve(call, agents, agents.rows(), [](Row turn) { return turn; });
  }

  /// Those who have waited longest go first.
  void tick(Call& call, const AgentBatch& agents) {
    Queue& queue = queues_[call];
    queue.order.resize(agents.size());
    std::iota(queue.order.begin(), queue.order.end(), Row{0});
    std::ranges::sort(queue.order, {}, [&](Row index) {
      return std::pair(-agents.memory<Memory>(agents.rows()[index]), agents.rows()[index]);
    });
    queue.rows.clear();
    for (const Row index : queue.order) queue.rows.push_back(agents.rows()[index]);
    serve(call, agents, queue.rows, [&](Row turn) { return queue.order[turn]; });
  }

 private:
  struct Queue {
    std::vector<Row> order;
    std::vector<Row> rows;
  };

  /// `index_of(turn)` is the position among `agents` of one of `rows`.
  template <class IndexOf>
  void serve(const Call& call, const AgentBatch& agents, std::span<const Row> rows, IndexOf index_of) const {
    const Batch seekers(rows);
    const tumult_query_result result = run_query(*query_, call, {.seekers = seekers.raw(), .paced = 1});
    for (Row turn = 0; turn < rows.size(); ++turn) {
      agents.status(index_of(turn)) = turn < result.served ? Status::failure : undecided;
      auto& waited = agents.memory<Memory>(rows[turn]);
      if (waited < std::numeric_limits<Memory>::max()) ++waited;
    }
    for (const tumult_pick& pick : picks_of(result)) {
      if (std::exchange(agents.status(index_of(pick.seeker)), Status::success) == Status::success) continue;
      const Row row = rows[pick.seeker];
      if (found_) found_[row] = Id{pick.id};
      if (at_) at_[row] = position_of(pick);
      if (score_ != nullptr) store_score(row, pick.score);
    }
  }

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
  PerWorker<Queue> queues_;
};

}  // namespace

void add_find_leaf(const Setup& setup, const NamedQueries& all) {
  provide_behaviour<FindLeaf>(
      setup, "Find", "Runs a query, and succeeds if it picks something; its outputs are left alone if not", all);
}

}  // namespace tumult::queries

// A query as compiled, and the memory that one worker needs to run it.
#pragma once

#include <tumult/unstable/queries.h>

#include <optional>
#include <span>
#include <string>
#include <tumult/neighbours.hpp>
#include <tumult/services/expressions.hpp>
#include <tumult/services/navigation.hpp>
#include <tumult/unstable/agent_index.hpp>
#include <vector>

namespace tumult::queries {

/// The most points that a ring or a grid may give one seeker.
inline constexpr std::size_t most_points = 10'000;

/// The inputs of a query's tests and score. The caller's own follow them.
enum PairInput : std::uint8_t { candidate_input, random_key_input, seeker_input, walked_input, first_caller_input };

/// The reasons for which any query may pass over a candidate. Those of its own tests follow them.
enum Failure : std::uint8_t { no_footing, no_way, low_score, no_score, no_weight, first_test_failure };

enum class Pick : std::uint8_t { best, weighted, nearest, nearest_by_path };

/// A buffer's cells, with room for at least that many. It never shrinks, so a steady state neither allocates nor
/// clears.
template <class T>
T* room_in(std::vector<T>& buffer, std::size_t count) {
  if (buffer.size() < count) buffer.resize(count);
  return buffer.data();
}

/// A table's column `position`, if it has one of two or three f32 lanes.
class PositionColumn {
 public:
  PositionColumn() = default;
  explicit PositionColumn(Table table, Axes axes = {}) : column_(table.find("position")), axes_(axes) {
    if (column_ && (column_.raw()->type != TUMULT_F32 || column_.raw()->lanes < 2 || column_.raw()->lanes > 3))
      column_ = {};
  }

  explicit operator bool() const { return static_cast<bool>(column_); }
  const tumult_column* raw() const { return column_.raw(); }
  Vec3 operator[](Row row) const { return axes_.position_of(column_.lanes(row)); }

 private:
  Read<float> column_;
  Axes axes_;
};

/// An expression of a seeker and a candidate.
struct PairProgram {
  Program program{};
  std::vector<std::size_t> inputs{};  ///< Those that it may read, which alone are filled.

  explicit operator bool() const { return static_cast<bool>(program); }
};

/// A test. With no program, it asks whether a point can be walked on.
struct Filter {
  PairProgram test{};
  std::size_t failure = no_footing;
};

/// Some seekers' candidates, each seeker's side by side. A candidate is known by its index here.
struct Candidates {
  Row count = 0;
  std::vector<Vec3> positions;
  std::vector<Row> rows;      ///< Its own row or, for a point, its seeker's.
  std::vector<Row> seekers;   ///< The seeker's position in the batch.
  std::vector<float> extras;  ///< The metres walked to a point along a path, or the score of an offer.
  std::vector<double> scores;
  std::vector<double> ranks;         ///< The highest is picked first.
  std::vector<double> score_limits;  ///< Its `score_above`, kept only if a path may yet lower its score.

  void make_room(std::size_t more) {
    if (count + more <= rows.size()) return;
    const std::size_t size = 2 * (count + more);
    positions.resize(size);
    rows.resize(size);
    seekers.resize(size);
    extras.resize(size);
    scores.resize(size);
    ranks.resize(size);
  }
};

struct Seeker {
  Id id = Id::none;
  Vec3 centre{};
  bool able = true;  ///< Its own expressions all have values.
  Row wanted = 1;
  Row first_candidate = 0;
  Row end_candidate = 0;
  // Its stretch of the list of those still in the running: first those that have passed, and from `next` the untested.
  Row begin = 0;
  Row passed = 0;
  Row next = 0;
  Row end = 0;
  Row budget = 0;
  double lowest = 0;  ///< With `highest`, what the untested ranks lie between, once any have been tested.
  double highest = 0;
  double rank_to_beat = 0;  ///< Once it has enough picks, what an untested candidate needs for its path to be measured.
};

/// What became of a candidate, for the inspector.
struct Verdict {
  Vec3 position;
  Row row;
  std::optional<double> score;
  std::string_view failure;  ///< Empty if it passed every test.
};

struct QueryMemory {
  std::vector<Seeker> seekers;
  std::vector<std::vector<double>> radii;  ///< By ring and then by seeker. The first may be `within` instead.
  std::vector<double> turns;
  std::vector<Row> eligible;  ///< The rows that pass the tests that are the same for every seeker.
  Candidates candidates;
  std::vector<Row> running;  ///< The candidates that have passed the cheap tests.
  std::vector<Row> trial;    ///< Those whose costly tests are next.
  std::vector<tumult_pick> picks;

  // The batch of pairs that a program is being run over, and its results.
  std::vector<Row> rows;
  std::vector<std::vector<std::byte>> cells;
  std::vector<const void*> inputs;
  std::vector<double> numbers;
  std::vector<std::uint8_t> flags;
  std::vector<Id> ids;
  std::vector<Vec3> positions;

  // A cache, which never affects a result.
  std::optional<Neighbours> index;
  bool has_index = false;
  std::optional<std::array<std::uint64_t, 2>> indexed_at;

  std::size_t gathered = 0;
  std::vector<std::size_t> failures;  ///< By reason.
  bool budget_ran_out = false;
  std::string explanation;

  /// While it is set, a run tests every candidate that the budget allows, and leaves here what became of each.
  std::optional<std::vector<Verdict>>* verdicts = nullptr;
};

struct CompiledQuery : tumult_query {
  explicit CompiledQuery(const Setup& setup)
      : tumult_query{sizeof(tumult_query), nullptr}, axes(setup), memory(setup) {}

  Table seeker_table;
  std::optional<std::size_t> self_input;  ///< The caller's input that gives the seekers, if the batch's rows do not.
  std::vector<tumult_input> caller_inputs;
  Axes axes;
  Navigation navigation;

  // Where candidates come from: the rows of `table`, or else points.
  PositionColumn row_positions;
  const AgentIndex* agent_index = nullptr;  ///< For a tree's query of the agents nearby.
  Program around;                           ///< False if the centre is the seeker's own row, or there is none.
  PositionColumn centre_positions;          ///< If the centre is a row.
  std::vector<Program> radii;               ///< Of the rings, or else the one that rows must be within.
  Program turn;
  bool along_paths = false;
  std::vector<Vec3> points;  ///< A ring's directions, a grid's offsets or a place's positions.
  bool of_places = false;    ///< Whether those are positions, which the centre does not move.
  float footing_reach = 0;   ///< If points must be moved onto the ground, how far they may be.

  std::vector<Filter> common_filters;  ///< Cheap tests of a row that are the same for every seeker.
  std::vector<Filter> cheap_filters;
  std::vector<Filter> costly_filters;
  /// By Failure, and then by test.
  std::vector<std::string> failure_texts{"could not be walked on", "could not be reached", "scored too low",
                                         "had no score", "had no weight"};
  std::vector<std::string> verdict_texts = failure_texts;  ///< The same, short enough for a table's cell.
  PairProgram score;
  Place score_place{};
  PairProgram score_above;
  Pick pick = Pick::best;
  PairProgram random;  ///< For a weighted draw.
  Program count;
  Row budget = UINT32_MAX;
  std::size_t per_tick = SIZE_MAX;

  mutable PerWorker<QueryMemory> memory;
};

/// The keys of a query.
std::vector<Field> query_fields();
/// The table that `self` is a row of, if any.
Table seeker_table_of(const Vocabulary& seekers);
/// Compiles a map that has been checked against those. Mistakes are reported, and give false.
bool compile_query(const Setup& setup, Value source, const Vocabulary& seekers, const tumult_query_options& options,
                   CompiledQuery& query);

tumult_query_result run_query(const CompiledQuery& query, const Call& call, const tumult_query_request& request);
/// What became of the candidates in this worker's latest run.
const std::string& explain_query(const CompiledQuery& query, const Call& call);

}  // namespace tumult::queries

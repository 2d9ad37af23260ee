// A query as compiled, and the memory that one worker needs to run it.
#pragma once

#include <tumult/unstable/queries.h>

#include <optional>
#include <span>
#include <string>
#include <tumult/neighbours.hpp>
#include <tumult/services/expressions.hpp>
#include <tumult/services/navigation.hpp>
#include <vector>

namespace tumult::queries {

/// The most points that a ring or a grid may give one seeker.
inline constexpr std::size_t most_points = 10'000;

/// The inputs of a query's tests and score. The caller's own follow them.
enum PairInput : std::uint8_t { candidate_input, random_key_input, seeker_input, first_caller_input };

/// A table's column `position`, if it has one of two or three f32 lanes.
class PositionColumn {
 public:
  PositionColumn() = default;
  explicit PositionColumn(Table table) : column_(table.find("position")) {
    if (column_ && (column_.raw()->type != TUMULT_F32 || column_.raw()->lanes < 2 || column_.raw()->lanes > 3))
      column_ = {};
  }

  explicit operator bool() const { return static_cast<bool>(column_); }
  const tumult_column* raw() const { return column_.raw(); }
  Vec3 operator[](Row row) const {
    const std::span<const float> lanes = column_.lanes(row);
    return {lanes[0], lanes[1], lanes.size() > 2 ? lanes[2] : 0};
  }

 private:
  Read<float> column_;
};

/// One seeker's view of one row or point.
struct Candidate {
  Vec3 position{};
  Row row = 0;     ///< Its own row or, for a point, its seeker's.
  Row seeker = 0;  ///< The seeker's position in the batch.
  Row number = 0;  ///< Tells it from the seeker's other candidates, and breaks ties.
  double score = 0;
  double rank = 0;  ///< The highest is picked first. It is the score, unless the pick is a weighted draw.
};

/// A filter. With no program, it asks whether a point can be walked on.
struct Filter {
  Program program{};
  std::string failure;  ///< "failed `alive`"
  std::size_t number = 0;
};

/// How far one seeker has got with its candidates, which lie side by side.
struct Seeker {
  Id id = Id::none;
  Vec3 centre{};
  bool able = true;  ///< Its own expressions all have values.
  Row wanted = 1;
  Row picked = 0;
  std::size_t next = 0;
  std::size_t end = 0;
  std::size_t budget = 0;
};

/// What became of a candidate, for the inspector.
struct Verdict {
  Candidate candidate;
  std::string_view failure;  ///< Empty if it passed every test.
  bool scored = false;
};

struct QueryMemory {
  std::vector<Seeker> seekers;
  std::vector<std::vector<double>> radii;  ///< By ring and then by seeker. The first may be `within` instead.
  std::vector<Candidate> candidates;
  std::vector<Candidate> trial;  ///< Those whose costly tests are next.
  std::vector<Candidate> picked;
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
  Neighbours index;
  bool has_index = false;
  std::optional<std::array<std::uint64_t, 2>> indexed_at;

  std::size_t gathered = 0;
  std::vector<std::size_t> failures;  ///< By filter, and then those with no score.
  std::string explanation;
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
  Program around;                   ///< False if the candidates do not depend on a centre.
  PositionColumn around_positions;  ///< If `around` gives an id.
  std::vector<Program> radii;       ///< Of the rings, or else the one that rows must be within.
  std::vector<Vec3> points;         ///< A ring's directions, a grid's offsets or a place's positions.
  float footing_reach = 0;          ///< If points must be moved onto the ground, how far they may be.

  std::vector<Filter> cheap_filters;
  std::vector<Filter> costly_filters;
  Program score;
  Place score_place{};
  Program random;  ///< For a weighted draw.
  Program count;
  std::size_t budget = SIZE_MAX;

  mutable PerWorker<QueryMemory> memory;
};

/// The keys of a query.
std::vector<Field> query_fields();
/// The table that `self` is a row of, if any.
Table seeker_table_of(const Vocabulary& seekers);
/// Compiles a map that has been checked against those. Mistakes are reported, and give false.
bool compile_query(const Setup& setup, Value source, const Vocabulary& seekers, CompiledQuery& query);

/// Works out each seeker's centre, radii and number of picks.
void prepare_seekers(const CompiledQuery& query, const Call& call, const Batch& seekers, QueryMemory& memory);
/// Appends one seeker's candidates.
void gather(const CompiledQuery& query, const Call& call, const Batch& seekers, Row seeker, QueryMemory& memory);

/// With `verdicts`, it tests every candidate that the budget allows, and says what became of each.
std::span<const tumult_pick> run_query(const CompiledQuery& query, const Call& call, const Batch& seekers,
                                       std::vector<Verdict>* verdicts = nullptr);
/// What became of the candidates in this worker's latest run.
const std::string& explain_query(const CompiledQuery& query, const Call& call);

}  // namespace tumult::queries

// One run of a query for a batch of seekers. Its parts are gather.cpp, tests.cpp and search.cpp.
#pragma once

#include "query.hpp"

namespace tumult::queries {

class QueryRun {
 public:
  QueryRun(const CompiledQuery& query, const Call& call, const tumult_query_request& request)
      : query_(query),
        call_(call),
        request_(request),
        seekers_(*request.seekers),
        memory_(query.memory[call]),
        all_(memory_.candidates) {}

  tumult_query_result run();

 private:
  /// Some of the candidates, by their indexes.
  using Pairs = std::span<Row>;

  // gather.cpp
  /// Works out each seeker's centre, radii and number of picks.
  void prepare_seekers();
  template <class T>
  void evaluate_for_seekers(const Program& program, std::vector<T>& values);
  void find_centres();
  void refresh_index();
  void list_eligible_rows();
  /// Appends one seeker's candidates.
  void gather(Row seeker);
  void add_row(Row row, float score);
  void gather_rows(Row seeker, Row own_row);
  void gather_nearby(const Neighbours& index, const Vec3& centre, float radius, Row own_row, bool rows_moved);
  std::span<const Vec3> turned_points(double turns);
  void gather_points(Row seeker);
  void drop_repeated_points(Row first);
  void move_points(Row first, const Vec3& centre, float radius);

  // tests.cpp
  template <class T, class ValueOf>
  const T* cells_of(std::vector<std::byte>& bytes, Pairs pairs, ValueOf value_of);
  const void* fill_input(std::size_t input, Pairs pairs);
  Batch batch_for(const PairProgram& program, Pairs pairs);
  /// Whether these are all the candidates, in order.
  bool is_everyone(Pairs pairs) const { return pairs.size() == all_.count && pairs.data() == memory_.running.data(); }
  void reject(Row candidate, std::size_t failure, bool scored);
  template <class Passes>
  Pairs keep_if(Pairs pairs, std::size_t failure, bool scored, Passes passes);
  Pairs apply(const std::vector<Filter>& filters, Pairs pairs, bool scored);
  /// Gives each its score and rank, and leaves out those that the score rules out.
  Pairs score(Pairs pairs);
  Pairs keep_scored(Pairs pairs);

  // search.cpp
  bool ranks_higher(Row one, Row other) const;
  void pick(std::span<Seeker> seekers, Pairs running);
  void take_best(Seeker& seeker);
  Row* put_forward(Seeker& seeker, std::size_t multiple, Row* trial);
  Row* bring_best_forward(Seeker& seeker, std::size_t most, Row* trial);
  void measure_path(Seeker& seeker, Row candidate);
  void give_picks(const Seeker& seeker);

  std::vector<Verdict>* verdicts() const { return memory_.verdicts != nullptr ? &memory_.verdicts->value() : nullptr; }

  const CompiledQuery& query_;
  const Call& call_;
  const tumult_query_request& request_;
  const Batch seekers_;
  QueryMemory& memory_;
  Candidates& all_;
  const AgentIndex* agent_index_ = nullptr;
  std::optional<std::span<const Row>> eligible_;  ///< If the common filters have been applied to the whole table.
};

}  // namespace tumult::queries

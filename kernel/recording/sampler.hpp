// Samples what the views show, so that a report can replay the map, the tables and the inspector. It knows no kind
// of view and none of their keys: a view is sampled by the table, the columns and the query that it names.
//
// Each kind of sample has a budget of bytes for the run, and waits after each round for its share of the run's time. So
// a crowded world is sampled less often, and a recording's samples grow only with the logarithm of its length.
#pragma once

#include "world.hpp"

namespace tumult::kernel {

class Sampler {
 public:
  /// `write` is given the members of each sample that differs from the last of its subject.
  Sampler(World& world, std::function<void(std::string_view members)> write);

  void sample_due();
  void sample_all();
  /// Samples less often from now on, to leave room in the recording for a game's input.
  void make_room();
  /// For when a load has replaced the state, and perhaps moved time back.
  void start_again();

 private:
  struct Round {
    void (Sampler::*take)();
    double budget;       ///< In bytes.
    double most_rounds;  ///< In a run, however little they hold.
    Tick due = 0;
  };

  /// With both a table and a query, the query is asked of each row. No columns mean all of them.
  struct ViewSubject {
    TableStore* table = nullptr;
    std::set<std::string_view> columns;
    std::string_view query;
    Value params;  ///< A map in the view is taken for the query's other parameters.
  };

  void add_subject(Value view);
  void take(Round& round);
  void take_columns();
  void take_queries();
  void take_tables();
  void take_row_queries();

  void read_table(std::string_view table, const std::set<std::string_view>& columns, Row limit);
  void ask(const ViewSubject& subject, tumult_id id = 0);
  std::optional<std::string> query(std::string_view command, const Json& params);
  void keep(const std::string& subject, std::string_view members);

  World& world_;
  std::function<void(std::string_view)> write_;
  std::array<Round, 4> rounds_;
  std::vector<ViewSubject> subjects_;
  std::map<std::string, std::uint64_t> checksums_;
  std::size_t written_ = 0;
  Tick first_tick_;
};

}  // namespace tumult::kernel

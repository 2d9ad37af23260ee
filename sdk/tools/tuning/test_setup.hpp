// What a scenario says under `expect` and `test`.
#pragma once

#include <set>
#include <tumult/host.hpp>

namespace tumult::tools {

/// The name that the scenario's own runs have among its variations.
inline constexpr const char* own_runs = "runs";

struct Expectation {
  enum class Kind {
    over_runs,  ///< Of the tables of runs and records, once all the runs have been made.
    always,     ///< Of the world, after each tick, or at the end of each period.
    sometime    ///< Of the world, after at least one tick of the run, or of each period.
  };

  std::string name;
  Kind kind = Kind::over_runs;
  std::string condition{};
  std::string period{};  ///< A duration on either clock, if there is one.
  /// Those of runs and of records that it concerns, in the order in which it names them. There is at least one.
  std::vector<std::string> tables{};
  std::string place{};  ///< Its file, line and column.

  bool needs_only_own_runs() const { return tables.size() == 1 && tables.front() == own_runs; }
};

struct NamedVariation {
  std::string name;
  std::vector<std::string> settings{};  ///< As for --set.
};

/// A table with a row for each record of one topic, in every run of one variation.
struct RecordTable {
  std::string name;
  std::string topic;
  std::string where;
  std::string variation;
  /// The words of every condition that reads it, and `time`. No other field is kept.
  std::set<std::string, std::less<>> words{};
  std::string place{};
};

/// Says what is wrong with a part of `expect` or `test`, as an error or a warning in content does.
std::string complaint(const Expectation& expectation, std::string_view message, std::string_view severity = "error");
std::string complaint(const RecordTable& table, std::string_view message, std::string_view severity = "error");

struct TestSetup {
  /// Throws if anything has the wrong shape.
  explicit TestSetup(Value description);

  /// Without the expectations that need other variations or records.
  TestSetup for_a_sweep() const;
  /// Null for a table of runs.
  const RecordTable* records_called(std::string_view table) const;
  /// Whose runs a table is made from.
  const std::string& variation_of(const std::string& table) const;

  std::string seeds;
  /// Those that some expectation concerns, or else the scenario's own runs.
  std::vector<NamedVariation> variations;
  std::vector<RecordTable> records;
  std::vector<Expectation> expectations;
};

}  // namespace tumult::tools

// A small world whose only tables hold the results of runs, in which a condition over them is evaluated.
#pragma once

#include <optional>
#include <span>

#include "tuning/result.hpp"

namespace tumult::tools {

/// One seed's runs, in the order of their variations.
struct SeedResults {
  std::uint64_t seed;
  std::vector<const RunResult*> runs;
};

class ResultTables {
 public:
  /// A table for each of these variations, and for each table of their records. Both must outlive this. `game_rate` is
  /// what `game_rate_of` gives for the expectations that it is to judge.
  ResultTables(std::span<const Variation> variations, const TestSetup& setup, std::optional<double> game_rate);

  /// The position among the variations of the one that a table is made from.
  std::size_t variation_of(const std::string& table) const;
  /// The outcomes that an expectation names and that a table of runs has.
  std::vector<std::string> outcomes_in(const Expectation& expectation, const std::string& table) const;
  /// Fills the tables that an expectation concerns from these seeds.
  void hold(std::span<const SeedResults> seeds, const Expectation& expectation) const;
  bool has_records(const std::string& table) const { return setup_.records_called(table) != nullptr; }
  std::size_t rows(const std::string& table) const { return world_.table(table).rows(); }

  double value(std::string_view expression) const;
  /// NaN where it has none, as after a division by zero, or for a text.
  double value_if_any(std::string_view expression) const;

 private:
  struct RecordRow {
    std::uint64_t seed;
    Value record;
  };

  void resize(const std::string& table, std::size_t count) const;
  void hold_runs(std::span<const SeedResults> seeds, const Expectation& expectation, const std::string& table) const;
  void hold_records(std::span<const SeedResults> seeds, const RecordTable& table) const;
  void write_fields(const RecordTable& table, const std::vector<RecordRow>& records) const;

  std::span<const Variation> variations_;
  const TestSetup& setup_;
  World world_;
};

/// Throws if an expectation over tables names a column that could mean two things, as `a_b` does beside outcomes
/// called `a b` and `a_b`.
void require_clear_columns(std::span<const Variation> variations, const TestSetup& setup,
                           const Expectation& expectation);

/// The rate of the calendar by which an expectation's durations in game time are read, if it has any and there is a
/// calendar. Throws if the variations that it concerns have different rates.
std::optional<double> game_rate_of(std::span<const Variation> variations, const TestSetup& setup,
                                   const Expectation& expectation);

/// A world with the empty tables of results. With `checks_names`, a field that holds one of some names holds no other.
Options result_world(std::span<const Variation> variations, const TestSetup& setup, std::optional<double> game_rate,
                     bool checks_names);

/// The definition of a command that sets `nth` to 1 in the records that meet their table's `where`.
std::string marking_command(const RecordTable& table);

}  // namespace tumult::tools

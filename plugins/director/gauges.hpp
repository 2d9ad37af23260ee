// Every metric, wherever it comes from, and the taking of measurements.
#pragma once

#include <tumult/row_index.hpp>
#include <tumult/services/expressions.hpp>

#include "roster.hpp"
#include "settings.hpp"

namespace tumult::director {

struct Gauge : tumult_chaos {
  Symbol key{};
  bool from_host = false;
  bool from_plugin = false;
  std::vector<std::uint32_t> parts{};  ///< Not empty for a sum.
  double limit = math::infinity;
  Tick hold = 0;
  Tick decay = 0;  ///< Not zero for a meter.
  Write<double> column{};

  bool is_sum() const { return !parts.empty(); }
};

class Gauges {
 public:
  Gauges(const Setup& setup, const Settings& settings, const Roster& roster);
  /// Lists the metrics, and gives each a column.
  void gather(const Setup& setup);
  void compile(const Setup& setup);
  void restore() { readings_.forget(); }

  std::uint32_t size() const { return static_cast<std::uint32_t>(gauges_.size()); }
  const Gauge& operator[](std::size_t index) const { return gauges_[index]; }
  /// Sets each sum in `amounts` from its parts.
  void add_up(std::span<double> amounts) const;

  /// Takes a reading from the game.
  void report(const Call& call, Row director, std::uint32_t metric, double amount);
  void measure(const Call& call, Row director);
  void restart(const Call& call, Row director);

  void latest(Row director, std::vector<double>& measured) const;
  /// Whether the latest measurement of a metric was news, rather than an old report held.
  bool fresh(const Call& call, Row director, std::uint32_t metric);
  /// Lists the game's metrics that it has stopped reporting, or all of them before its first report of the round.
  void list_stale(const Call& call, Row director, std::vector<std::uint32_t>& stale);

 private:
  struct Source {
    Provider<tumult_metric> provider;
    std::vector<std::uint32_t> metrics;
  };

  void apply(const Setup& setup, Gauge& gauge, Value given) const;
  Row reading(Row director, std::uint32_t metric);
  Tick patience(const Call& call, Row reading) const;
  void move_meter(const Call& call, Row director, std::uint32_t metric, double rise);

  const Settings& settings_;
  const Roster& roster_;
  Table table_;
  RowIndex readings_;
  Write<double> held_;
  Write<std::uint32_t> reports_;
  Write<Tick> reported_;
  Write<Tick> silence_;
  Write<Tick> taken_;
  Write<bool> waiting_;
  Write<Tick> falls_from_;
  std::vector<Gauge> gauges_;
  std::vector<tumult_chaos> listed_;
  std::vector<Source> sources_;
  Program players_;
  std::vector<double> amounts_;
  std::vector<double> totals_;
};

}  // namespace tumult::director

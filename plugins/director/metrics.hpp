// Every metric, wherever it comes from, and the taking of measurements.
#pragma once

#include "director_table.hpp"
#include "settings.hpp"

namespace tumult::director {

struct MetricDefinition : tumult_chaos {
  Symbol key{};
  bool from_host = false;              ///< The game reports it by command.
  bool from_game = false;              ///< One of the game's own plugins measures it, or did when this was recorded.
  bool from_plugin = false;            ///< Any other plugin does.
  std::vector<std::uint32_t> parts{};  ///< Not empty for a sum.
  std::vector<const tumult_derived_amount*> derived{};
  double limit = math::infinity;
  Tick hold = 0;
  Tick decay = 0;  ///< Not zero for a meter.
  Write<double> column{};

  bool is_sum() const { return !parts.empty(); }
};

class Metrics {
 public:
  Metrics(const Setup& setup, const DirectorSettings& settings, const DirectorTable& directors);
  /// Lists the metrics, and gives each a column.
  void gather(const Call& call, const Setup& setup);
  void compile(const Setup& setup);

  std::uint32_t size() const { return static_cast<std::uint32_t>(definitions_.size()); }
  const MetricDefinition& operator[](std::size_t index) const { return definitions_[index]; }
  std::optional<std::uint32_t> find(Symbol name) const;
  /// Sets each sum in `amounts` from its parts.
  void add_up(std::span<double> amounts) const;

  /// Takes a reading from the game.
  void report(const Call& call, Row director, std::uint32_t metric, double amount);
  void measure(const Call& call, Row director);
  void restart(const Call& call, Row director);

  void latest(Row director, std::vector<double>& measured) const;
  /// Whether a metric has been measured in this round, and is not merely taken to be 0.
  bool known(Row director, std::uint32_t metric) const;
  /// Whether the latest measurement of a metric was news, rather than an old report held.
  bool fresh(const Call& call, Row director, std::uint32_t metric) const;
  /// Lists the game's metrics that it has stopped reporting, or all of them before its first report of the round.
  void list_stale(const Call& call, Row director, std::vector<std::uint32_t>& stale) const;

 private:
  struct Source {
    Provider<tumult_metric> provider;
    std::vector<std::uint32_t> metrics;
  };

  template <class T>
  Write<T> column(const char* name, const char* help, const char* names = "") const {
    return directors_.setup.guarded_column<T>(owner_.table(), name, help, {.names = names});
  }
  void apply(const Setup& setup, MetricDefinition& definition, Value given) const;
  /// Puts a metric in `order_`, after those that it is worked out from.
  void put_in_order(std::uint32_t metric, std::vector<bool>& met);
  /// Makes the measurement of a metric, once those that it is worked out from have theirs.
  void complete(const Call& call, Row director, std::uint32_t metric);
  Row reading(Row director, std::uint32_t metric) const;
  Tick patience(const Call& call, Row reading) const;
  void move_meter(const Call& call, Row director, std::uint32_t metric, double rise);

  const DirectorSettings& settings_;
  const DirectorTable& directors_;
  Write<Id> owner_;
  Index<Id, Symbol> readings_{directors_.setup, owner_, column<Symbol>("metric", "Which", "metric")};
  Write<double> held_ = column<double>("held", "The game's report; for a meter, their sum");
  Write<std::uint32_t> reports_ = column<std::uint32_t>("reports", "0, 1, or 2 for more in this round");
  Write<Tick> reported_ = column<Tick>("reported", "The tick of the latest");
  Write<Tick> silence_ = column<Tick>("silence", "The most ticks between two, lately");
  Write<Tick> taken_ = column<Tick>("taken", "The tick when a new report was last measured");
  Write<bool> waiting_ = column<bool>("waiting", "Whether there is a new report");
  Write<Tick> falls_from_ = column<Tick>("falls_from", "The tick from which a meter falls");
  std::vector<MetricDefinition> definitions_;
  std::vector<tumult_chaos> listed_;
  std::vector<Source> sources_;
  std::vector<std::uint32_t> order_;
  bool has_game_ = false;  ///< Whether any of the sources is the game's own.
  Program players_;
  std::vector<double> amounts_;
  std::vector<double> totals_;
};

}  // namespace tumult::director

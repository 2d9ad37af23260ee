// Watches a run through the views that its plugins declare, so that a sweep knows no game.
#include "tuning/result.hpp"

#include "tuning/comparisons.hpp"
#include "tuning/expectations.hpp"
#include "tuning/statistics.hpp"

namespace tumult::tools {
namespace {

constexpr std::size_t most_series = 64;
constexpr std::size_t most_kept_records = 1'000'000;

class RecordCollector {
 public:
  RecordCollector(const World& world, Value views, bool charted) : world_(world) {
    for (const Value view : views) {
      const std::string_view kind = view["kind"].text();
      if (kind != "coverage" && (kind != "series" || !charted)) continue;
      views_.push_back(view);
      world.subscribe(std::string(view["topic"].text()));
    }
  }

  /// The table must outlive this.
  void keep(const RecordTable& table) {
    kept_.push_back({&table});
    world_.subscribe(table.topic);
  }

  void run_until(Tick tick, ExpectationWatch& watch) {
    while (world_.tick() < tick && !world_.ended()) {
      // Records are taken after each tick, because the kernel drops those that it has no room for.
      const bool followed = watch.watching() || !kept_.empty() || !views_.empty();
      world_.step(static_cast<std::uint64_t>(followed ? 1 : tick - world_.tick()));
      watch.after_tick();
      for (const Document& record : world_.poll()) take(record);
    }
  }

  void keep_readings(std::size_t index) {
    for (const auto& [name, reading] : latest_) {
      series_[name].resize(index, SeriesPoint());
      series_[name].push_back(reading);
    }
  }

  void write(Json& json) const {
    json.object("records", [&] {
      for (const KeptRecords& each : kept_) json.array(each.table->name, [&] { json.raw(each.items.text()); });
    });
    json.array("reached", [&] {
      for (const auto& each : reached_) json.array([&] { json.list(each.first).value(each.second); });
    });
    json.array("series", [&] {
      for (const auto& each : series_) {
        json.array([&] {
          json.list(each.first);
          json.array([&] {
            for (const SeriesPoint& reading : each.second) json.value(reading.value);
          });
          json.array([&] { write_goals(json, each.second); });
        });
      }
    });
  }

 private:
  struct KeptRecords {
    const RecordTable* table;
    std::size_t count = 0;
    Json items{};

    void add(Value record) {
      if (++count > most_kept_records)
        throw Error(
            join("a test keeps at most a million records of a run, and ", backquoted(table->name), " has more"));
      items.object([&] {
        for (const Value field : record) {
          const std::string name = column_name(field.key());
          if (table->words.contains(name)) items.field(name, field);
        }
      });
    }
  };

  static void write_goals(Json& json, const std::vector<SeriesPoint>& readings) {
    for (const SeriesPoint& reading : readings) {
      if (std::isnan(reading.low) || reading.low == reading.high) {
        json.value(reading.low);
      } else {
        json.list(std::array{reading.low, reading.high});
      }
    }
  }

  void take(Value record) {
    if (record["topic"].text() == "records.dropped")
      throw Error("one tick published more than 64 MB of records, which is more than a run can keep");
    for (KeptRecords& each : kept_) {
      if (each.table->topic == record["topic"].text()) each.add(record);
    }
    for (const Value view : views_) {
      if (view["topic"].text() != record["topic"].text()) continue;
      const std::string view_name(view["name"].text());
      const Value label = record[view["label"].text()];
      if (label.is_text() || label.is_number()) ++reached_[{view_name, std::string(label.text())}];
      for (const Value name : label) ++reached_[{view_name, std::string(name.text())}];
      for_each_point(view, record, [&](std::string_view group, std::string_view value, SeriesPoint point) {
        const SeriesName name{view_name, std::string(group), std::string(value)};
        if (latest_.size() < most_series || latest_.contains(name)) latest_[name] = point;
      });
    }
  }

  const World& world_;
  std::vector<Value> views_;
  std::vector<KeptRecords> kept_;
  std::map<ReachedName, std::size_t> reached_;
  std::map<SeriesName, SeriesPoint> latest_;
  std::map<SeriesName, std::vector<SeriesPoint>> series_;
};

template <std::size_t Parts>
std::array<std::string, Parts> name_from(Value list) {
  std::array<std::string, Parts> name;
  for (std::size_t part = 0; part < Parts; ++part) name[part] = list.at(part).text();
  return name;
}

std::string play(const SweepPlan& plan, std::size_t run, bool viewed) {
  const Variation& variation = plan.variation_of(run);
  const World world = plan.start_run(run);
  const Tick first_tick = world.tick();
  const TestSetup setup(variation.description);
  ExpectationWatch watch(world, setup, variation.name);
  RecordCollector collector(world, viewed ? variation.description["views"] : Value(),
                            run % plan.seeds.size() < charted_seeds);
  for (const RecordTable& table : setup.records) {
    if (plan.tested && table.variation == variation.name) collector.keep(table);
  }
  for (std::size_t reading = 0; reading < readings_per_run && !world.ended(); ++reading) {
    collector.run_until(first_tick + (variation.last_tick - first_tick) * static_cast<Tick>(reading + 1) /
                                         static_cast<Tick>(readings_per_run),
                        watch);
    collector.keep_readings(reading);
  }
  Json json;
  json.object([&] {
    json.field("hash", world.hash()).field("outcomes", Value(world.outcomes()));
    json.object("broken_at", [&] {
      for (const auto& each : watch.finish()) json.field(each.first, each.second);
    });
    collector.write(json);
  });
  return json.text();
}

}  // namespace

Job playing_job(const Arguments& arguments, SweepPlan plan, bool viewed) {
  return [&arguments, plan = std::move(plan), viewed](std::size_t run) mutable {
    load_variation(arguments, plan, run);
    return play(plan, run, viewed);
  };
}

std::string failed_result(std::string_view reason) {
  Json json;
  return json.object([&] { json.field("failure", reason.empty() ? "it gave no reason" : reason); }).text();
}

RunResult read_result(Value json) {
  RunResult result{std::string(json["failure"].text()), std::string(json["hash"].text())};
  for (const Value outcome : json["outcomes"]) {
    result.outcomes[std::string(outcome.key())] = outcome ? outcome.number() : missing;
  }
  for (const Value each : json["broken_at"]) result.broken_at[std::string(each.key())] = each.number();
  if (json["records"].size() > 0) result.records = Document(Json().value(json["records"]).text());
  for (const Value each : json["reached"]) result.reached[name_from<2>(each.at(0))] = each.at(1).number();
  for (const Value each : json["series"]) {
    std::vector<SeriesPoint>& readings = result.series[name_from<3>(each.at(0))];
    for (std::size_t at = 0; at < readings_per_run; ++at) readings.emplace_back(each.at(1).at(at), each.at(2).at(at));
  }
  return result;
}

}  // namespace tumult::tools

// Watches a run through the views that its plugins declare, so that a sweep knows no game.
#include "result.hpp"

#include "statistics.hpp"

namespace tumult::cli {
namespace {

constexpr std::size_t most_series = 64;
/// Records are taken this often, so that the kernel never has to drop any.
constexpr Tick ticks_between_polls = 100;
constexpr float open_end = std::numeric_limits<float>::infinity();
constexpr Reading no_reading{missing, missing, missing};

float number_or(Value value, float otherwise) { return value.is_number() ? value.real() : otherwise; }

/// A goal is a number, or [low, high] with null for an open end.
Reading reading_of(Value value, Value goal) {
  const float level = number_or(value, missing);
  if (goal.is_list()) return {level, number_or(goal.at(0), -open_end), number_or(goal.at(1), open_end)};
  return {level, number_or(goal, missing), number_or(goal, missing)};
}

class Onlooker {
 public:
  Onlooker(const World& world, Value views, bool charted) : world_(world) {
    for (const Value view : views) {
      const std::string_view kind = view["kind"].text();
      if (kind != "coverage" && (kind != "series" || !charted)) continue;
      views_.push_back(view);
      world.subscribe(std::string(view["topic"].text()));
    }
  }

  void run_until(Tick tick) {
    while (world_.tick() < tick && !world_.ended()) {
      world_.step(static_cast<std::uint64_t>(std::min(tick - world_.tick(), ticks_between_polls)));
      for (const Document& record : world_.poll()) take(record);
    }
  }

  void keep_readings(std::size_t index) {
    for (const auto& [name, reading] : latest_) {
      series_[name].resize(index, no_reading);
      series_[name].push_back(reading);
    }
  }

  void write(Json& json) const {
    json.array("reached", [&] {
      for (const auto& each : reached_) json.array([&] { json.list(each.first).value(each.second); });
    });
    json.array("series", [&] {
      for (const auto& each : series_) {
        json.array([&] {
          json.list(each.first);
          json.array([&] {
            for (const Reading& reading : each.second) json.value(reading.value);
          });
          json.array([&] { write_goals(json, each.second); });
        });
      }
    });
  }

 private:
  static void write_goals(Json& json, const std::vector<Reading>& readings) {
    for (const Reading& reading : readings) {
      if (std::isnan(reading.low) || reading.low == reading.high) {
        json.value(reading.low);
      } else {
        json.list(std::array{reading.low, reading.high});
      }
    }
  }

  void take(Value record) {
    for (const Value view : views_) {
      if (view["topic"].text() != record["topic"].text()) continue;
      const auto field = [&](const char* role) { return view[role] ? record[view[role].text()] : Value(); };
      const std::string view_name(view["name"].text());
      if (view["kind"].text() == "coverage") {
        if (!field("label").is_list()) ++reached_[{view_name, std::string(field("label").text())}];
        for (const Value name : field("label")) ++reached_[{view_name, std::string(name.text())}];
        continue;
      }
      const Value goals = field("goal");
      for (const Value value : field("values")) {
        const SeriesName name{view_name, std::string(field("group").text()), std::string(value.key())};
        if (latest_.size() < most_series || latest_.contains(name))
          latest_[name] = reading_of(value, goals[value.key()]);
      }
    }
  }

  const World& world_;
  std::vector<Value> views_;
  std::map<ReachedName, std::size_t> reached_;
  std::map<SeriesName, Reading> latest_;
  std::map<SeriesName, std::vector<Reading>> series_;
};

template <std::size_t Parts>
std::array<std::string, Parts> name_from(Value list) {
  std::array<std::string, Parts> name;
  for (std::size_t part = 0; part < Parts; ++part) name[part] = list.at(part).text();
  return name;
}

}  // namespace

std::string play(const Plan& plan, std::size_t run) {
  const Variation& variation = plan.variation_of(run);
  const World world(with_seed(variation.options, plan.seed_of(run)));
  Onlooker onlooker(world, variation.description["views"], run % plan.seeds.size() < charted_seeds);
  for (std::size_t reading = 0; reading < readings_per_run && !world.ended(); ++reading) {
    onlooker.run_until(variation.last_tick * static_cast<Tick>(reading + 1) / static_cast<Tick>(readings_per_run));
    onlooker.keep_readings(reading);
  }
  Json json;
  json.object([&] {
    json.field("hash", world.hash()).field("outcomes", Value(world.outcomes()));
    onlooker.write(json);
  });
  return json.text();
}

std::string failed_result(std::string_view reason) {
  Json json;
  return json.object([&] { json.field("failure", reason.empty() ? "it gave no reason" : reason); }).text();
}

Result read_result(Value json) {
  Result result{std::string(json["failure"].text()), std::string(json["hash"].text())};
  for (const Value outcome : json["outcomes"]) {
    result.outcomes[std::string(outcome.key())] = outcome ? outcome.number() : missing;
  }
  for (const Value each : json["reached"]) result.reached[name_from<2>(each.at(0))] = each.at(1).number();
  for (const Value each : json["series"]) {
    std::vector<Reading>& readings = result.series[name_from<3>(each.at(0))];
    readings.assign(readings_per_run, no_reading);
    for (std::size_t at = 0; at < readings_per_run; ++at)
      readings[at] = reading_of(each.at(1).at(at), each.at(2).at(at));
  }
  return result;
}

}  // namespace tumult::cli

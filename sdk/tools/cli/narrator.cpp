#include "cli/narrator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tumult/paths.hpp>

namespace tumult::tools {
namespace {

constexpr std::size_t most_sparklines = 24;

bool declares_text(Value topic) {
  for (const Value field : topic["fields"]) {
    if (field["name"].text() == "text") return true;
  }
  return false;
}

}  // namespace

Narrator::Narrator(const World& world, bool tells_story) : first_tick_(world.tick()), tells_story_(tells_story) {
  attend(world);
  const std::filesystem::path file = to_path(description_["scenario"].text());
  const std::string name = to_text(file.parent_path().filename() / file.stem());
  fmt::print("{}, seed {}\n", styled(TextStyle::bold, name), description_["seed"].text());
  if (description_["description"]) fmt::print("{}\n", styled(TextStyle::dim, description_["description"].text()));
  if (tells_story) fmt::print("\n");
}

void Narrator::attend(const World& world) {
  description_ = world.call("describe");
  for (const Value topic : description_["topics"]) {
    if (tells_story_ && declares_text(topic)) told_.emplace(topic["name"].text(), TextStyle::plain);
  }
  for (const Value view : description_["views"]) {
    const std::string_view kind = view["kind"].text();
    if (kind == "series") {
      const auto same = [view](const Chart& chart) { return chart.view["name"].text() == view["name"].text(); };
      if (std::none_of(charts_.begin(), charts_.end(), same)) charts_.push_back({Document(Json().value(view).text())});
      world.subscribe(std::string(view["topic"].text()));
    }
    const auto told = told_.find(view["topic"].text());
    if (told == told_.end()) continue;
    if (kind == "detail") {
      told_.erase(told);
      continue;
    }
    if (kind == "bands") told->second = TextStyle::cyan;
    if (kind == "marks") told->second = TextStyle::yellow;
    if (kind == "decisions") told->second = TextStyle::dim;
  }
  for (const auto& topic : told_) world.subscribe(topic.first);
}

void Narrator::follow(const World& world) {
  for (const Document& record : world.poll()) {
    const std::string_view topic = record["topic"].text();
    for (Chart& chart : charts_) {
      if (chart.view["topic"].text() == topic) plot(chart, record);
    }
    const auto told = told_.find(topic);
    if (told == told_.end() || record["text"].text().empty() || record["detail"].flag()) continue;
    const std::string time = clock_text(record["time"].number(), description_["tick"].number() < 1);
    fmt::print("{}  {}\n", styled(TextStyle::dim, fmt::format("{:>9}", time)),
               styled(told->second, record["text"].text()));
  }
}

void Narrator::plot(Chart& chart, Value record) {
  for_each_point(chart.view, record, [&chart](std::string_view group, std::string_view name, SeriesPoint point) {
    const std::string key = join(group, "\n", name);
    if (std::isnan(point.value) || (chart.lines.size() == most_sparklines && !chart.lines.contains(key))) return;
    const auto [line, fresh] = chart.lines.try_emplace(key);
    if (fresh) chart.names.push_back(key);
    line->second.add(point);
  });
}

void Narrator::conclude(const World& world, double seconds_taken) const {
  for (const Chart& chart : charts_) {
    if (chart.names.empty()) continue;
    const auto group_of = [](const std::string& key) { return key.substr(0, key.find('\n')); };
    const bool grouped = group_of(chart.lines.begin()->first) != group_of(chart.lines.rbegin()->first);
    fmt::print(
        "\n{}{}\n", styled(TextStyle::bold, chart.view["name"].text()),
        chart.view["goal"] ? styled(TextStyle::dim, " (where a goal is a band, its nearest point is drawn)") : "");
    for (const std::string& key : chart.names) {
      const Sparkline& line = chart.lines.at(key);
      const std::string name = join(grouped ? group_of(key) + " " : "", key.substr(key.find('\n') + 1));
      fmt::print("  {:<18} {}  scale {} to {}\n", printable(name), styled(TextStyle::green, line.measured()),
                 short_number(line.low()), short_number(line.high()));
      if (line.has_goal())
        fmt::print("{}\n", styled(TextStyle::dim, fmt::format("  {:>18} {}", "goal", line.wanted())));
    }
  }
  const Document outcomes = world.outcomes();
  if (outcomes.size() != 0) fmt::print("\n{}\n", styled(TextStyle::bold, "Outcomes"));
  for (const Value outcome : outcomes) {
    fmt::print("  {:<18} {}\n", printable(outcome.key()), outcome ? short_number(outcome.number()) : "none");
  }
  fmt::print("\n{}\n", styled(TextStyle::dim,
                              fmt::format("Reached {} in {} ticks and {:.3f} s. Hash {}", clock_text(world.time()),
                                          world.tick() - first_tick_, seconds_taken, world.hash())));
}

void print_profile(const World& world) {
  const Document profile = world.call("profile");
  std::vector<Value> systems;
  for (const Value system : profile) systems.push_back(system);
  std::stable_sort(systems.begin(), systems.end(),
                   [](Value left, Value right) { return left["seconds"].number() > right["seconds"].number(); });
  double total = 1e-12;
  for (const Value system : systems) total += system["seconds"].number();
  fmt::print("\n{}\n", styled(TextStyle::bold, fmt::format("{:<30} {:>8} {:>10} {:>12} {:>6}", "System", "Kind", "Runs",
                                                           "µs a run", "Share")));
  for (const Value system : systems) {
    const double seconds = system["seconds"].number();
    fmt::print("{:<30} {:>8} {:>10} {:>12.2f} {:>5.1f}%\n", printable(system["system"].text()),
               system["chunked"].flag() ? "chunked" : "serial", system["runs"].integer(),
               seconds * 1e6 / std::max(system["runs"].number(), 1.0), seconds / total * 100);
  }
}

}  // namespace tumult::tools

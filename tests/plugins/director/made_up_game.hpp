// A family of games that a director can know only through measurements, and whose designer has guessed every effect.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>
#include <tumult/host.hpp>

namespace made_up {

/// Times are in ticks of 30 s, and amounts in scales.
struct Shape {
  int metrics = 6;
  int events = 30;
  int gap = 4;
  int beat = 20;
  int latest = 3;          ///< The longest that an effect waits.
  int slowest = 5;         ///< The longest that it takes to arrive.
  double misjudged = 0.5;  ///< The deviation of the logarithm of true over declared.
  double noise = 0.02;
  double wild = 0;           ///< The chance that a reading is nonsense.
  double feeding = 0;        ///< The share of a metric that spills into the next in each tick.
  bool finite = false;       ///< Whether players clear a fixed amount, not a share.
  bool passing = false;      ///< Whether some effects are undone after a while.
  double parties = 0;        ///< The deviation of the logarithm of each round's skill.
  bool compounding = false;  ///< Whether some harm feeds on another metric, and help is a share of the trouble.
};

class Game {
 public:
  static constexpr int round_ticks = 180;
  static constexpr double scale = 50;

  Game(const Shape& shape, unsigned seed) : shape_(shape), dice_(seed) {
    for (int metric = 0; metric < shape.metrics; ++metric) clearing_.push_back(between(0.017, 0.05));
    for (int index = 0; index < shape.events; ++index) events_.push_back(invent_event(index));
    for (const int peaks : {0, 1, 1, 0, 2, 0}) {
      std::vector<double>& goal = goals_.emplace_back(shape.metrics, -1);
      for (int cared = 0; cared < std::min(3, shape.metrics);) {
        double& level = goal[below(shape.metrics)];
        if (level < 0) level = cared++ < peaks ? between(1.2, 2) : between(0.2, 0.5);
      }
    }
  }

  /// What the designer wrote. `director` is more of the director's settings, each followed by a comma.
  std::string scenario(const std::string& director = "") const {
    std::string text = "{tick: 30s, plugins: {director: {" + director + " gap: " + seconds(shape_.gap) + ", metrics: {";
    for (int metric = 0; metric < shape_.metrics; ++metric) text += name("M", metric) + ": {from: host, scale: 50},";
    text += "}}, events: {";
    for (int event = 0; event < shape_.events; ++event) {
      text += name("E", event) + ": {cooldown: 10min, chaos: " + by_metric(events_[event].declared, 0) + "},";
    }
    text += "}, story: {stories: {Loop: [B0, B1, B2, B3, B4, B5]}, beats: {";
    for (int beat = 0; beat < 6; ++beat) {
      text += name("B", beat) + ": {lasts: " + seconds(shape_.beat) + ", goal: " + by_metric(goals_[beat], -1) + "},";
    }
    return text + "}}}}";
  }

  /// Plays a round, and gives its mean squared distance from the goal. The world must have subscribed to event.start.
  double play(const tumult::World& world) {
    std::vector<double> levels(shape_.metrics);
    std::vector<Flight> flights;
    double error = 0;
    skill_ = shape_.parties > 0 ? std::exp(shape_.parties * normal()) : 1;
    world.call("director.new_round");
    for (int tick = 0; tick < round_ticks; ++tick) {
      world.call("director.measure", "{\"chaos\":" + by_metric(read(levels), -1) + "}");
      world.step();
      const double strength = std::exp(0.15 * normal());
      for (const auto& record : world.poll()) {
        const int event = std::stoi(std::string(record["event"].text().substr(1)));
        flights.push_back({&events_[event], tick, strength * situation(event, levels)});
      }
      error += distance(levels, goals_[tick / shape_.beat % goals_.size()]);
      advance(levels, flights, tick);
    }
    return error / round_ticks;
  }

 private:
  struct Event {
    std::vector<double> declared;
    std::vector<double> actual;
    int wait = 0;
    int takes = 1;
    int undone_at = -1;
  };
  struct Flight {
    const Event* event;
    int start;
    double strength;
  };

  double between(double low, double high) { return low + (high - low) * static_cast<double>(dice_()) * 0x1p-32; }
  int below(int count) { return static_cast<int>(between(0, count)); }
  double normal() {
    double sum = -6;
    for (int count = 0; count < 12; ++count) sum += between(0, 1);
    return sum;
  }
  static std::string name(const char* letter, int index) { return letter + std::to_string(index); }
  static std::string seconds(int ticks) { return std::to_string(30 * ticks) + "s"; }

  static std::string by_metric(const std::vector<double>& amounts, double absent) {
    std::string text;
    for (std::size_t metric = 0; metric < amounts.size(); ++metric) {
      if (amounts[metric] == absent) continue;
      text +=
          (text.empty() ? "\"M" : ", \"M") + std::to_string(metric) + "\": " + std::to_string(amounts[metric] * scale);
    }
    return "{" + text + "}";
  }

  double situation(int event, const std::vector<double>& levels) const {
    const int own = event % shape_.metrics;
    if (events_[event].declared[own] < 0) return shape_.compounding ? std::min(2.0, levels[own]) : 1;
    return (shape_.compounding && event % 2 == 0 ? std::min(3.0, 0.4 + levels[(own + 1) % shape_.metrics]) : 1) /
           skill_;
  }

  Event invent_event(int index) {
    const double sign = index / shape_.metrics % 3 == 2 ? -1 : 1;
    Event event{std::vector<double>(shape_.metrics), std::vector<double>(shape_.metrics)};
    const int second = below(shape_.metrics);
    if (between(0, 1) < 0.7) event.declared[second] = sign * between(0.2, 0.7);
    event.declared[index % shape_.metrics] = sign * between(0.4, 1.4);
    for (int metric = 0; metric < shape_.metrics; ++metric) {
      event.actual[metric] = event.declared[metric] * std::exp(shape_.misjudged * normal());
      if (event.declared[metric] == 0 && between(0, shape_.metrics) < 0.4) event.actual[metric] = between(0.2, 0.8);
    }
    event.wait = below(shape_.latest + 1);
    event.takes = 1 + below(shape_.slowest);
    if (shape_.passing && sign > 0 && below(2) == 0) event.undone_at = event.wait + event.takes + 3 + below(6);
    return event;
  }

  std::vector<double> read(std::vector<double> levels) {
    for (double& level : levels) {
      level = std::max(0.0, level + shape_.noise * normal());
      const double nonsense = std::pow(10, between(0, 6));
      if (between(0, 1) < shape_.wild) level = nonsense;
    }
    return levels;
  }

  static double distance(const std::vector<double>& levels, const std::vector<double>& goal) {
    double sum = 0;
    int cared = 0;
    for (std::size_t metric = 0; metric < levels.size(); ++metric) {
      if (goal[metric] < 0) continue;
      sum += (levels[metric] - goal[metric]) * (levels[metric] - goal[metric]);
      ++cared;
    }
    return sum / cared;
  }

  void advance(std::vector<double>& levels, const std::vector<Flight>& flights, int tick) {
    const std::vector<double> before = levels;
    for (int metric = 0; metric < shape_.metrics; ++metric) {
      double& level = levels[metric];
      level += clearing_[metric] * (shape_.finite ? -1 : 0.3 - skill_ * level);
      if (metric % 2 == 1) level += shape_.feeding * before[metric - 1];
      for (const Flight& flight : flights) {
        const int age = tick - flight.start;
        const double amount = flight.strength * flight.event->actual[metric];
        if (age >= flight.event->wait && age < flight.event->wait + flight.event->takes)
          level += amount / flight.event->takes;
        if (age == flight.event->undone_at) level -= 0.7 * amount;
      }
      const double trouble = between(0.2, 0.8);
      level = std::max(0.0, level + (between(0, 1) < 0.01 ? trouble : 0));
    }
  }

  Shape shape_;
  double skill_ = 1;
  std::mt19937 dice_;
  std::vector<double> clearing_;
  std::vector<Event> events_;
  std::vector<std::vector<double>> goals_;
};

/// The error of each of a game's first rounds.
inline std::vector<double> errors(const Shape& shape, unsigned seed, int rounds, const std::string& director = "") {
  Game game(shape, seed);
  const tumult::World world({.text = game.scenario(director)});
  world.subscribe("event.start");
  std::vector<double> all(rounds);
  for (double& error : all) error = game.play(world);
  return all;
}

}  // namespace made_up

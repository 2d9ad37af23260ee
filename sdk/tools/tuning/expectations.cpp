#include "tuning/expectations.hpp"

#include <cmath>
#include <tumult/duration.hpp>
#include <utility>

namespace tumult::tools {

double evaluate(const World& world, std::string_view expression) {
  Json params;
  const Document value =
      world.call("expressions.evaluate", params.object([&] { params.field("expression", expression); }).text());
  if (!value.is_number() && !value.is_flag())
    throw Error(join(backquoted(expression), " is neither a condition nor a number"));
  return value.number();
}

void require_condition(const World& world, const std::string& condition) {
  try {
    evaluate(world, join("time < 0 and (", condition, "\n)"));
  } catch (const Error&) {
    // By itself it fails in the same way, and the error then quotes only what was written.
    evaluate(world, condition);
    throw Error(join(backquoted(condition), " is not a condition"));
  }
}

ExpectationWatch::ExpectationWatch(const World& world, const TestSetup& setup, std::string_view variation)
    : world_(world) {
  const double tick = static_cast<double>(tumult_get_clock(world.raw())->tick_microseconds) / 1e6;
  for (const Expectation& each : setup.expectations) {
    if (each.kind == Expectation::Kind::over_runs || each.tables.front() != variation) continue;
    try {
      require_condition(world, each.condition);
      if (!each.period.empty() && each.period.find_first_not_of("0123456789. ") == std::string::npos)
        throw Error("`every` needs a unit");
      const double period = each.period.empty() ? 0 : evaluate(world, each.period);
      if (!each.period.empty() && !(period >= tick && period < 1e12))
        throw Error("`every` must be a duration of at least one tick");
      Check& check = checks_.emplace_back(Check{each, std::llround(period / tick)});
      if (const auto typed = read_duration(each.period); typed && typed->clock == StatedClock::game) {
        check.period = std::max<std::int64_t>(std::llround(typed->seconds), 1);
        check.calendar = world.column<std::int64_t>("calendar", "now");
      }
      check.start = now(check);
    } catch (const Error& error) {
      throw Error(complaint(each, error.what()));
    }
  }
}

bool ExpectationWatch::settle(Check& check) {
  const bool always = check.expectation.kind == Expectation::Kind::always;
  const std::int64_t ended = check.period == 0 ? 0 : (now(check) - check.start) / check.period;
  const bool period_ends = check.period == 0 ? always : std::exchange(check.periods_ended, ended) != ended;
  if (always ? period_ends : !check.held) check.held = evaluate(world_, check.expectation.condition) != 0;
  if (!period_ends) return check.held && check.period == 0;
  if (std::exchange(check.held, false)) return false;
  broken_at_[check.expectation.name] = world_.time();
  return true;
}

void ExpectationWatch::after_tick() {
  for (auto check = checks_.begin(); check != checks_.end();) check = settle(*check) ? checks_.erase(check) : check + 1;
}

std::map<std::string, double> ExpectationWatch::finish() {
  // A last period that the run's end cut short is not judged, unless it is the only one.
  for (const Check& check : checks_) {
    const bool always = check.expectation.kind == Expectation::Kind::always;
    if (check.periods_ended > 0 || (always && check.period == 0)) continue;
    if (always ? evaluate(world_, check.expectation.condition) == 0 : !check.held)
      broken_at_[check.expectation.name] = world_.time();
  }
  return broken_at_;
}

}  // namespace tumult::tools

// The plugin, and each director's turn.
#include "director.hpp"

#include <algorithm>
#include <tumult/plugin.hpp>

#include "lints.hpp"

namespace tumult::director {
namespace {}  // namespace

Director::Director(Setup& setup)
    : settings_(setup),
      roster_(setup),
      measured_at_(roster_.column<Tick>("measured_at", "The tick of its latest measurement in this round, or -1")),
      stale_count_(roster_.column<std::uint32_t>("stale_count", "How many metrics were stale then")),
      gauges_(setup, settings_, roster_),
      known_{settings_, roster_, gauges_, deck_, outlook_, model_},
      learner_(setup, known_),
      planner_(known_, learner_),
      stand_in_(setup, known_),
      records_(setup, known_) {
  setup.on_connect([this](Setup& own) { gauges_.gather(own); }, TUMULT_STAGE_LINK);
  const auto finish = [](void* self, tumult_call* call) {
    return guard(call, [&] { static_cast<Director*>(self)->finish_setup(Call(call), Setup(call->scope)); });
  };
  setup.kernel().on(setup.scope(), TUMULT_ON_CONNECT, TUMULT_STAGE_FINISH, {finish, this});
  setup.on_start([this](Call& call) { enlist_missing(call); }, TUMULT_STAGE_START);
  setup.system({.name = "director.direct", .phase = Phase::measure}, [this](Call& call) {
    for (Row row = 0; row < roster_.table.rows(); ++row) {
      if (call.tick() >= roster_.due[row]) direct(call, row);
    }
  });
  setup.outcome("goal_error", "The mean squared distance from the goal, in scales, over its metrics and measurements",
                [this](Call&) { return goal_error(); });
  add_reports(setup);
  add_orders(setup);
  add_questions(setup);
}

void Director::finish_setup(const Call& call, const Setup& setup) {
  gauges_.compile(setup);
  deck_.connect(setup, gauges_);
  outlook_.connect(setup, gauges_.size());
  model_.connect(setup, settings_, gauges_, deck_);
  for (const std::string& mode : outlook_.modes()) setup.name("mode", mode);
  lint(setup, known_, outlook_.survey(call));
  records_.add_views(setup);
}

void Director::restore(Call& call) {
  gauges_.restore();
  learner_.restore();
  stand_in_.restore();
  enlist_missing(call);
}

Row Director::enlist(const Call& call, std::string_view name, std::string_view mode) {
  const Row row = call.spawn(roster_.table);
  roster_.name[row] = call.intern(name);
  roster_.mode[row] = call.intern(mode);
  begin_round(call, row);
  return row;
}

void Director::enlist_missing(const Call& call) {
  for (const Style& style : settings_.named) {
    if (roster_.lookup.named(style.name.key()) == no_row) enlist(call, style.name.key(), style.mode.text());
  }
  if (roster_.table.rows() == 0) enlist(call, "director", settings_.common.mode.text());
}

void Director::begin_round(const Call& call, Row row) {
  const Id id = roster_.table.id(row);
  deck_.restart(call, id);
  outlook_.restart(call, id);
  gauges_.restart(call, row);
  learner_.restart(row);
  planner_.remember(row, {});
  roster_.round_luck[row] = Dice(call, symbol("director.round"), id).word();
  roster_.round_began[row] = roster_.due[row] = call.tick();
  roster_.round_time[row] = roster_.players[row] = 0;
  roster_.story[row] = roster_.beat[row] = Symbol::none;
  roster_.beat_events[row] = stale_count_[row] = 0;
  measured_at_[row] = -1;
}

void Director::direct(const Call& call, Row row) {
  const Tick first_decision = roster_.round_began[row] + settings_.first_decision;
  const Tick next = call.tick() + settings_.every;
  roster_.due[row] = call.tick() < first_decision ? std::min(next, first_decision) : next;

  measure(call, row);
  outlook_.advance(call, situation(call));
  look_ahead(call);
  announce(call);
  if (hold(call) != nullptr || !gap_passed(call, 0)) return;

  const bool only_overdue = !gap_passed(call, roster_.gap_share[row]);
  if (!decide(call, only_overdue)) return;
  records_.decision(call, decision_);
  planner_.remember(row, decision_.plan);
  if (!decision_.chosen || settings_.measure_only) return;
  deck_.launch(call, decision_.director, *decision_.chosen);
  ++roster_.beat_events[row];
  roster_.gap_share[row] = Dice(call, symbol("director.gap"), decision_.director).uniform();
}

void Director::measure(const Call& call, Row row) {
  const Tick elapsed = measured_at_[row] < 0 ? 0 : call.tick() - measured_at_[row];
  if (elapsed == 0) records_.round(call, row);
  measured_at_[row] = call.tick();
  roster_.round_time[row] = call.to_seconds(call.tick() - roster_.round_began[row]);
  if (settings_.has_stand_in())
    stand_in_.report(call, row, elapsed, deck_.recent(call, roster_.table.id(row)), gauges_);
  gauges_.measure(call, row);
  recall(call, row);
  for (std::uint32_t metric = 0; metric < gauges_.size(); ++metric) {
    learner_.note_freshness(metric, gauges_.fresh(call, row, metric));
  }
  learner_.observe(call, decision_, elapsed);
}

void Director::recall(const Call& call, Row row) {
  decision_.row = row;
  decision_.director = roster_.table.id(row);
  decision_.style = &settings_.style(roster_.name.read()[row]);
  decision_.recent = deck_.recent(call, decision_.director);
  gauges_.latest(row, decision_.measured);
  gauges_.list_stale(call, row, decision_.stale);
}

tumult_situation Director::situation(const Call& call) const {
  return {.size = sizeof(tumult_situation),
          .director = static_cast<tumult_id>(decision_.director),
          .round_time = call.to_seconds(call.tick() - roster_.round_began.read()[decision_.row]),
          .players = roster_.players.read()[decision_.row],
          .measured = decision_.measured.data(),
          .horizon = call.to_seconds(model_.step() * horizon)};
}

void Director::look_ahead(const Call& call) {
  outlook_.look(call, situation(call));
  outlook_.goal_at(0, decision_.goal);
}

void Director::announce(const Call& call) {
  const Row row = decision_.row;
  if (outlook_.beats().empty()) {
    roster_.story[row] = roster_.beat[row] = Symbol::none;
  } else if (const Beat& beat = outlook_.beats().front(); beat.name != roster_.beat[row] ||
                                                          beat.story != roster_.story[row] ||
                                                          beat.serial != roster_.beat_serial[row]) {
    roster_.story[row] = beat.story;
    roster_.beat[row] = beat.name;
    roster_.beat_serial[row] = beat.serial;
    roster_.beat_events[row] = 0;
    records_.beat(call, decision_);
  }
  records_.measurement(call, decision_);
  const auto stale = static_cast<std::uint32_t>(decision_.stale.size());
  if (std::exchange(stale_count_[row], stale) != stale) records_.staleness(call, decision_);

  const auto wanted =
      std::count_if(decision_.goal.begin(), decision_.goal.end(), [](const Band& band) { return band.wanted; });
  if (wanted == 0 || stale > 0) return;
  roster_.error_sum[row] += distance(gauges_, decision_) / static_cast<double>(wanted);
  ++roster_.error_count[row];
}

const char* Director::hold(const Call& call) const {
  const Row row = decision_.row;
  if (call.tick() < roster_.suspended_until.read()[row]) return "the director is suspended";
  if (call.tick() < roster_.round_began.read()[row] + settings_.first_decision) return "`first_decision` has not come";
  return decision_.stale.empty() ? nullptr : "the game's measurements are stale";
}

bool Director::gap_passed(const Call& call, double share) const {
  const Tick length = decision_.style->gap.at(share);
  return std::all_of(decision_.recent.begin(), decision_.recent.end(),
                     [&](const Start& start) { return call.tick() >= start.tick + std::max<Tick>(length, 1); });
}

bool Director::decide(const Call& call, bool only_overdue) {
  if (only_overdue && decision_.style->force_after.size() == 0) return false;
  decision_.chosen.reset();
  decision_.plan.clear();
  decision_.lottery = false;
  decision_.overdue = {};
  deck_.gates(call, decision_.director, decision_.gates);
  deck_.weights(call, decision_.director, decision_.weights);
  screen(call, known_, decision_);
  if (choose_overdue(call, known_, decision_)) return true;
  if (only_overdue) return false;
  switch (decision_.style->policy) {
    case Policy::planner: planner_.choose(call, decision_); break;
    case Policy::greedy: choose_greedily(call, known_, decision_); break;
    case Policy::random: choose_by_lottery(call, decision_); break;
  }
  return true;
}

double Director::goal_error() const {
  double sum = 0;
  double count = 0;
  for (Row row = 0; row < roster_.table.rows(); ++row) {
    sum += roster_.error_sum.read()[row];
    count += static_cast<double>(roster_.error_count.read()[row]);
  }
  return count > 0 ? sum / count : 0;
}

}  // namespace tumult::director

TUMULT_PLUGIN("director", tumult::director::Director,
              "Measures chaos, and starts the events that bring it toward a story's goals", "expressions")

// The plugin, and each director's turn.
#include "director.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <tumult/plugin.hpp>

#include "lints.hpp"

namespace tumult::director {
namespace {

/// A silence is long once this many events might have been started in it.
constexpr Tick paces_of_silence = 10;
/// How many directors may measure or think for each second that a tick lasts.
constexpr double turns_per_second = 10;

}  // namespace

Director::Director(Setup& setup)
    : settings_(setup),
      directors_{setup, settings_.has_budget()},
      metrics_(setup, settings_, directors_),
      context_{settings_, directors_, metrics_, candidates_, stories_, model_},
      budget_(context_),
      learner_(setup, context_),
      planner_(context_, learner_, stories_),
      stand_in_(setup, context_),
      records_(setup, context_) {
  const auto gather = [](void* self, tumult_call* call) {
    return guard(call, [&] { static_cast<Metrics*>(self)->gather(Call(call), Setup(call->scope)); });
  };
  setup.kernel().on(setup.scope(), TUMULT_ON_CONNECT, TUMULT_STAGE_LINK, {gather, &metrics_});
  const auto finish = [](void* self, tumult_call* call) {
    return guard(call, [&] { static_cast<Director*>(self)->finish_setup(Call(call), Setup(call->scope)); });
  };
  setup.kernel().on(setup.scope(), TUMULT_ON_CONNECT, TUMULT_STAGE_FINISH, {finish, this});
  setup.system({.name = "director.direct", .phase = Phase::measure}, [this](Call& call) { take_turns(call); });
  setup.outcome("goal_error", "The mean squared distance from the goal, in scales, over its metrics and measurements",
                [this](Call&) { return goal_error(); });
  setup.on_connect([this](Setup& own) {
    on_skip(own, "director", SkipStage::react, [this](Call& call, double seconds) { skip(call, seconds); });
  });
  add_reports(setup);
  add_orders(setup);
  add_questions(setup);
}

void Director::finish_setup(const Call& call, const Setup& setup) {
  metrics_.compile(setup);
  candidates_.connect(setup, metrics_);
  budget_.compile(setup);
  stories_.connect(setup, metrics_.size());
  model_.connect(setup, settings_, metrics_, candidates_);
  setup.name_set("metric");
  for (std::uint32_t metric = 0; metric < metrics_.size(); ++metric) setup.name("metric", metrics_[metric].name);
  setup.name_set("mode");
  for (const std::string& mode : stories_.modes()) setup.name("mode", mode);
  const bool complete = stories_.survey(call);
  planner_.connect(setup);
  least_turns_ = static_cast<Row>(std::clamp(turns_per_second * setup.to_seconds(1), 1.0, double{most_directors}));
  setup.name_set("beat", !complete);
  setup.name_set("story", !complete);
  for (const ExpectedBeat& beat : stories_.beats()) {
    setup.name("beat", setup.text(beat.name));
    if (beat.story != Symbol::none) setup.name("story", setup.text(beat.story));
  }
  lint(setup, context_, complete);
  records_.add_views(setup);
}

void Director::start(Call& call) {
  for (const Pacing& pacing : settings_.named) add(call, pacing.name.key(), pacing.mode.text());
  if (settings_.named.empty()) add(call, "director", settings_.common.mode.text());
  call.mark_random(directors_.round_luck.raw(), 0, directors_.table.rows());
}

void Director::restore(Call& call) {
  learner_.restore(call);
  if (call.load().patched == 0) return;
  for (Row row = 0; row < directors_.table.rows(); ++row) follow_patch(call, row);
}

void Director::follow_patch(const Call& call, Row row) {
  // Only a director that the patch has added can be late for its first measurement.
  if (directors_.measured_at[row] < 0 && directors_.due[row] + directors_.skipped[row] < call.tick())
    begin_round(call, row);
  directors_.due[row] = std::min(directors_.due[row], call.tick() + settings_.every);

  const std::string_view mode = call.text(directors_.mode[row]);
  const std::vector<std::string> modes = stories_.modes();
  if (mode.empty() || std::find(modes.begin(), modes.end(), mode) != modes.end()) return;
  call.warn({}, join("the mode ", backquoted(mode), " is gone, so the director ",
                     backquoted(directors_.called(call, row)), " goes back to the scenario's"));
  directors_.mode[row] = call.intern(settings_.pacing(directors_.name[row]).mode.text());
}

Row Director::add(const Call& call, std::string_view name, std::string_view mode) {
  const Row row = call.spawn(directors_.table);
  directors_.name[row] = call.intern(name);
  directors_.mode[row] = call.intern(mode);
  directors_.pace[row] = settings_.every;
  begin_round(call, row);
  return row;
}

void Director::begin_round(const Call& call, Row row) {
  const Id id = directors_.table.id(row);
  candidates_.restart(call, id);
  stories_.restart(call, id);
  metrics_.restart(call, row);
  budget_.begin_round(row);
  learner_.restart(row);
  planner_.remember(row, {});
  directors_.round_luck[row] = Dice(call, symbol("director.round"), id).word();
  directors_.round_began[row] = directors_.due[row] = directors_.decided_at[row] = call.tick();
  directors_.suspended_until[row] = directors_.silence_due[row] = directors_.skipped[row] = 0;
  directors_.round_time[row] = directors_.players[row] = directors_.skipped_seconds[row] = 0;
  directors_.story[row] = directors_.beat[row] = Symbol::none;
  directors_.beat_events[row] = directors_.stale_count[row] = directors_.slices_left[row] = 0;
  directors_.players_reported[row] = false;
  directors_.measured_at[row] = -1;
}

void Director::skip(const Call& call, double seconds) const {
  for (Row row = 0; row < directors_.table.rows(); ++row) {
    // A slice may be shorter than a tick, so only the total is rounded.
    directors_.skipped_seconds[row] += seconds;
    const Tick total = std::llround(directors_.skipped_seconds[row] / call.dt());
    directors_.slice[row] = total - std::exchange(directors_.skipped[row], total);
    if (settings_.every_in_game_time) directors_.due[row] -= directors_.slice[row];
  }
}

Tick Director::first_decision(Row row) const {
  const Tick skipped = settings_.first_decision.game_time ? directors_.skipped.read()[row] : 0;
  return directors_.round_began.read()[row] + settings_.first_decision.least - skipped;
}

std::string Director::suspend(const Call& call, Row row, Tick until) {
  directors_.suspended_until[row] = until;
  directors_.suspended[row] = until > call.tick();
  std::string text = directors_.suspended[row] ? "The director is suspended" : "The director resumes";
  if (until > call.tick() && until < TUMULT_NEVER)
    text += join(" for ", Json().value(call.to_seconds(until - call.tick())).text(), " s");
  records_.suspension(call, row, text);
  return text;
}

/// A director that finds no turn left waits for the next tick, and so stays out of step with those before it.
void Director::take_turns(const Call& call) {
  const Row rows = directors_.table.rows();
  Row taken = 0;
  // There are always enough turns for every director to measure once in each `every`.
  const auto take_turn = [&] { return taken++ < least_turns_ || Tick{taken - 1} <= (rows - 1) / settings_.every; };
  for (Row row = 0; row < rows; ++row) {
    if (directors_.suspended[row] && call.tick() >= directors_.suspended_until[row]) suspend(call, row, 0);
    if (call.tick() < directors_.due[row]) continue;
    if (take_turn()) {
      direct(call, row);
      directors_.slices_left[row] = will_plan(row) ? planner_.slices() - 1 : 0;
    } else {
      directors_.due[row] = call.tick() + 1;
    }
  }
  for (Row row = 0; row < rows && planner_.slices() > 1 && taken < least_turns_; ++row) {
    if (directors_.slices_left[row] == 0) continue;
    ++taken;
    if (directors_.measured_at[row] < call.tick()) think_ahead(call, row);
  }
}

bool Director::will_plan(Row row) const {
  const Tick next = directors_.due[row];
  return decision_.pacing->policy == Policy::planner && decision_.stale.empty() &&
         next >= std::max(first_decision(row), directors_.suspended_until[row]) &&
         gap_passed(next, directors_.gap_share[row]);
}

void Director::think_ahead(const Call& call, Row row) {
  --directors_.slices_left[row];
  recall(call, row);
  look_ahead(call);
  gather_options(call, false);
  planner_.think_ahead(call, decision_);
}

void Director::direct(const Call& call, Row row) {
  const Tick next = call.tick() + settings_.every;
  directors_.due[row] = call.tick() < first_decision(row) ? std::min(next, first_decision(row)) : next;

  measure(call, row);
  stories_.advance(call, situation(call));
  look_ahead(call);
  announce(call);
  if (hold(call) != nullptr || stories_.quiet()) directors_.silence_due[row] = 0;
  if (hold(call) != nullptr || !gap_passed(call.tick(), 0)) return;

  const bool only_overdue = !gap_passed(call.tick(), directors_.gap_share[row]);
  if (!decide(call, only_overdue)) return;
  records_.decision(call, decision_);
  planner_.remember(row, decision_.plan);
  directors_.decided_at[row] = call.tick();
  if (!decision_.chosen) return explain_silence(call);
  directors_.silence_due[row] = 0;
  if (settings_.measure_only) return;
  ++directors_.beat_events[row];
  directors_.gap_share[row] = directors_.coming_gap_share(row, decision_.recent);
  const double size = decision_.gates[*decision_.chosen].magnitude;
  const double price =
      decision_.purse ? std::min(size * candidates_[*decision_.chosen].cost, decision_.purse->credits) : 0;
  candidates_.launch(call, decision_.director, *decision_.chosen, size, price);
  decision_.recent = candidates_.recent(call, decision_.director);
}

void Director::explain_silence(const Call& call) {
  Tick& due = directors_.silence_due[decision_.row];
  const Tick patience =
      paces_of_silence * std::min<Tick>(directors_.pace[decision_.row], TUMULT_NEVER / paces_of_silence);
  if (due == 0) due = call.tick() + patience;
  if (call.tick() < due) return;
  due = TUMULT_NEVER;
  records_.silence(call, decision_, call.to_seconds(patience));
}

void Director::measure(const Call& call, Row row) {
  const Tick elapsed = directors_.measured_at[row] < 0 ? 0 : call.tick() - directors_.measured_at[row];
  if (elapsed == 0) records_.round(call, row);
  directors_.measured_at[row] = call.tick();
  directors_.round_time[row] = call.to_seconds(call.tick() - directors_.round_began[row]);
  if (settings_.has_stand_in())
    stand_in_.report(call, row, elapsed, candidates_.recent(call, directors_.table.id(row)), metrics_);
  metrics_.measure(call, row);
  budget_.earn(call, row, elapsed);
  recall(call, row);
  directors_.pace[row] = std::max(settings_.every, decision_.pacing->gap.mean());
  learner_.observe(call, decision_, elapsed);
}

void Director::recall(const Call& call, Row row) {
  decision_.row = row;
  decision_.director = directors_.table.id(row);
  decision_.pacing = &settings_.pacing(directors_.name.read()[row]);
  decision_.recent = candidates_.recent(call, decision_.director);
  metrics_.latest(row, decision_.measured);
  decision_.known.clear();
  for (std::uint32_t metric = 0; metric < metrics_.size(); ++metric)
    decision_.known.push_back(metrics_.known(row, metric));
  metrics_.list_stale(call, row, decision_.stale);
}

tumult_situation Director::situation(const Call& call) const {
  return {.size = sizeof(tumult_situation),
          .director = static_cast<tumult_id>(decision_.director),
          .round_time = call.to_seconds(call.tick() - directors_.round_began.read()[decision_.row]),
          .players = directors_.players.read()[decision_.row],
          .measured = decision_.measured.data(),
          .horizon = call.to_seconds(model_.step() * horizon)};
}

void Director::look_ahead(const Call& call) {
  stories_.look(call, situation(call));
  stories_.goal_at(0, decision_.goal);
}

void Director::announce(const Call& call) {
  const Row row = decision_.row;
  if (stories_.beats().empty()) {
    directors_.story[row] = directors_.beat[row] = Symbol::none;
  } else if (const ExpectedBeat& beat = stories_.beats().front(); beat.name != directors_.beat[row] ||
                                                                  beat.story != directors_.story[row] ||
                                                                  beat.serial != directors_.beat_serial[row]) {
    directors_.story[row] = beat.story;
    directors_.beat[row] = beat.name;
    directors_.beat_serial[row] = beat.serial;
    directors_.beat_events[row] = 0;
    records_.beat(call, decision_);
    call_off_refused(call);
  }
  records_.measurement(call, decision_);
  const auto stale = static_cast<std::uint32_t>(decision_.stale.size());
  if (std::exchange(directors_.stale_count[row], stale) != stale) records_.staleness(call, decision_);

  if (stale == 0) score(row);
}

void Director::score(Row row) {
  double sum = 0;
  int count = 0;
  for (std::uint32_t metric = 0; metric < metrics_.size(); ++metric) {
    if (!decision_.goal[metric].wanted || !decision_.known[metric]) continue;
    const double miss = decision_.goal[metric].miss(decision_.measured[metric]) / metrics_[metric].scale;
    sum += miss * miss;
    ++count;
  }
  if (count == 0) return;
  directors_.error_sum[row] += sum / count;
  ++directors_.error_count[row];
}

void Director::call_off_refused(const Call& call) {
  // Calling one off changes the list of recent starts.
  coming_.clear();
  std::ranges::copy_if(decision_.recent, std::back_inserter(coming_),
                       [&](const Start& start) { return start.tick >= call.tick(); });
  for (const Start& start : coming_) {
    const Candidate& candidate = candidates_[start.event];
    const Refusal why = stories_.refusal_at(call.to_seconds(start.tick - call.tick()), candidate, candidate.harmful);
    if (why != nullptr) candidates_.call_off(call, decision_.director, start.event, why);
  }
  decision_.recent = candidates_.recent(call, decision_.director);
}

const char* Director::hold(const Call& call) const {
  const Row row = decision_.row;
  if (call.tick() < directors_.suspended_until.read()[row]) return "the director is suspended";
  if (call.tick() < first_decision(row)) return "`first_decision` has not come";
  return decision_.stale.empty() ? nullptr : "the game's measurements are stale";
}

bool Director::gap_passed(Tick by, double share) const {
  const Tick length = decision_.pacing->gap.at(share);
  return std::all_of(decision_.recent.begin(), decision_.recent.end(), [&](const Start& start) {
    const Tick skipped = decision_.pacing->gap.game_time ? start.skipped : 0;
    return by >= start.tick + std::max<Tick>(length - skipped, 1);
  });
}

void Director::gather_options(const Call& call, bool with_casts) {
  decision_.chosen.reset();
  decision_.plan.clear();
  decision_.lottery = decision_.by_turn = decision_.follow_up = false;
  decision_.overdue = {};
  candidates_.gates(call, decision_.director, with_casts, decision_.gates);
  candidates_.weights(call, decision_.director, decision_.weights);
  budget_.apply(call, decision_);
}

bool Director::decide(const Call& call, bool only_overdue) {
  if (only_overdue && decision_.pacing->force_after.size() == 0) return false;
  gather_options(call, true);
  screen(call, context_, decision_);
  if (choose_overdue(call, context_, decision_)) return true;
  if (only_overdue) return false;
  if (choose_follow_up(call, decision_)) return true;
  switch (decision_.pacing->policy) {
    case Policy::planner: planner_.choose(call, decision_); break;
    case Policy::greedy: choose_greedily(call, context_, decision_); break;
    case Policy::random: choose_by_lottery(call, decision_); return true;
  }
  give_harmless_a_turn(call, context_, decision_);
  return true;
}

double Director::goal_error() const {
  double sum = 0;
  double count = 0;
  for (Row row = 0; row < directors_.table.rows(); ++row) {
    sum += directors_.error_sum.read()[row];
    count += static_cast<double>(directors_.error_count.read()[row]);
  }
  return count > 0 ? sum / count : std::numeric_limits<double>::quiet_NaN();
}

}  // namespace tumult::director

TUMULT_PLUGIN("director", tumult::director::Director,
              "Measures chaos, and starts the events that bring it toward a story's goals", "expressions")

// Feeds measurements to each metric's filter, and files what the filters learn under each event.
#include "learner.hpp"

#include <algorithm>
#include <set>

namespace tumult::director {
namespace {

/// An undeclared effect or source is acted on once it is this many deviations from nothing.
constexpr double clear_deviations = 2;
/// The least undeclared effect worth planning for, in units.
constexpr double least_effect = 0.06;
/// The share of its first covariance that an effect regains with each occurrence, so that it follows a changing game.
constexpr double renewed_doubt = 0.003;
/// An occurrence is judged once this share of its effect should have arrived.
constexpr double settled_share = 0.93;
/// How many events it counts for that chaos usually arrives slowly, and that it arrives as in the game's other metrics.
constexpr double usual_habit_weight = 2;
constexpr double game_habit_weight = 1.5;
/// The most, as a multiple of its declared chaos, that one event's size says of the others'.
constexpr double largest_habit = 1.5;
/// A level further than this from rest would cost the filter its precision.
constexpr double furthest_units = 1000;

/// Whether an effect's running total is ever clearly away from zero.
bool stands_out(const Effect& effect, double unit) {
  double total = 0;
  double variance = 0;
  for (std::size_t span = 0; span < spans; ++span) {
    total += effect.amounts[span];
    variance += effect.covariance[span][span];
    for (std::size_t earlier = 0; earlier < span; ++earlier) variance += 2 * effect.covariance[span][earlier];
    if (std::abs(total) > least_effect * unit && total * total > clear_deviations * clear_deviations * variance)
      return true;
  }
  return false;
}

}  // namespace

Learner::Learner(const Setup& setup, const DecisionContext& context)
    : context_(context),
      players_seen_(
          context.directors.hidden<double>("players_seen", "How many were playing at its latest measurement")),
      step_(context.directors.hidden<Tick>("learning_step", "The length of the steps in which it has learned")),
      beliefs_{setup},
      lesson_owner_(
          Directors::child_table(setup, "lessons", "What each director has learned of an event's effect on a metric")),
      lesson_event_(lesson_column<Symbol>("event", "Which event", "event")),
      lesson_metric_(
          lesson_column<Symbol>("metric", "Which metric; empty in the row that counts occurrences", "metric")),
      lessons_(setup, lesson_owner_, lesson_event_, lesson_metric_),
      declared_(lesson_column<double>("declared", "The chaos that the event declared while this was learned")),
      amounts_(lesson_column<Spans>("amounts", "What arrives in each span after its start")),
      doubts_(lesson_column<SpanCovariance>("covariance", "How unsure those are")),
      clear_(lesson_column<bool>("clear", "Whether it stands out from the noise")),
      watched_(lesson_column<std::uint32_t>("watched", "How many occurrences have been watched")),
      party_(context.directors),
      strengths_(context, party_) {}

void Learner::restore(const Call& call) {
  beliefs_.migrate();
  if (call.load().patched != 0) follow_patch(call);
}

void Learner::follow_patch(const Call& call) {
  const auto other_step = [&](Id director) {
    const Tick step = step_[context_.directors.table.row(director)];
    return step != 0 && step != context_.model.step();
  };
  const Table lessons = lesson_owner_.table();
  const bool declared_unknown = is_new(call, declared_.raw());
  std::set<std::pair<Id, Symbol>> outdated;
  for (Row row = 0; row < lessons.rows(); ++row) {
    const auto event = context_.candidates.find(lesson_event_[row]);
    const auto metric = context_.metrics.find(lesson_metric_[row]);
    const double declared = event && metric ? context_.candidates[*event].declared[*metric] : declared_[row];
    if (declared_unknown) declared_[row] = declared;
    if (!metric && lesson_metric_[row] != Symbol::none) call.remove(lessons, lessons.id(row));
    if (event && declared == declared_[row] && !other_step(lesson_owner_[row])) continue;
    if (outdated.emplace(lesson_owner_[row], lesson_event_[row]).second && event) {
      call.warn({}, join("the director learns the event ", backquoted(call.text(lesson_event_[row])), " afresh"));
    }
  }
  for (Row row = 0; row < lessons.rows(); ++row) {
    if (outdated.contains({lesson_owner_[row], lesson_event_[row]})) call.remove(lessons, lessons.id(row));
  }
  strengths_.forget(call, [&](Id director, Symbol event) { return outdated.contains({director, event}); });
  const Table beliefs = beliefs_.owner.table();
  for (Row row = 0; row < beliefs.rows(); ++row) {
    const auto metric = context_.metrics.find(beliefs_.metric[row]);
    if (!metric || other_step(beliefs_.owner[row])) {
      call.remove(beliefs, beliefs.id(row));
      continue;
    }
    for (std::size_t slot = 0; slot < slots; ++slot) {
      if (!outdated.contains({beliefs_.owner[row], beliefs_.slot_events[row][slot]})) continue;
      beliefs_.slot_events[row][slot] = Symbol::none;
      filter_of(row, *metric).load(slot, {});
    }
  }
}

void Learner::restart(Row director) {
  party_.begin_round(director, context_.settings.learned.is_map());
  for (std::uint32_t metric = 0; metric < context_.metrics.size(); ++metric) {
    const Row row = beliefs_.by_metric.find(context_.directors.table.id(director), context_.metrics[metric].key);
    if (row != no_row) beliefs_.tracking[row] = false;
  }
}

KalmanFilter Learner::filter_of(Row row, std::uint32_t metric) const {
  return {context_.model.trend(metric), beliefs_, row};
}

Tick Learner::settles(Id director, const Start& start) {
  Spans moved{};
  for (std::uint32_t metric = 0; metric < context_.metrics.size(); ++metric) {
    if (context_.candidates[start.event].declared[metric] == 0 || context_.metrics[metric].is_sum()) continue;
    const Spans each = amounts(director, start.event, metric).value_or(Spans{});
    const double weight = context_.candidates[start.event].declared[metric] /
                          (context_.model.trend(metric).unit * context_.model.trend(metric).unit);
    for (std::size_t span = 0; span < spans; ++span) moved[span] += weight * each[span];
  }
  const double most = peak(moved);
  std::size_t span = 0;
  for (double total = 0; span + 1 < spans && (total += moved[span]) < settled_share * most;) ++span;
  return start.tick + static_cast<Tick>(context_.model.edges()[span + 1] * static_cast<double>(context_.model.step()));
}

void Learner::gather_arriving(const Call& call, const Decision& decision, Tick elapsed) {
  arriving_.clear();
  for (auto start = decision.recent.rbegin(); start != decision.recent.rend(); ++start) {
    const Tick age = call.tick() - start->tick;
    if (age <= 0 || context_.model.steps(age - elapsed) >= reach) continue;
    if (age <= elapsed) {
      const Row row = lessons_.obtain(call, decision.director, context_.candidates[start->event].key(), Symbol::none);
      ++watched_[row];
      // Occurrences that overlap cannot be told apart, so their strengths are not measured.
      const bool alone = std::none_of(start + 1, decision.recent.rend(), [&](const Start& earlier) {
        return earlier.event == start->event && settles(decision.director, earlier) > start->tick;
      });
      strengths_.begin(call, decision.row, *start, alone ? settles(decision.director, *start) : 0, above_rest_);
    }
    auto arriving = std::find_if(arriving_.begin(), arriving_.end(),
                                 [&](const ArrivingEvent& each) { return each.event == start->event; });
    if (arriving == arriving_.end()) arriving = arriving_.insert(arriving, {start->event});
    const Spans shares = context_.model.arriving(context_.model.steps(age - elapsed), context_.model.steps(age));
    const double size = start->magnitude * strengths_.expected(decision.director, start->event);
    for (std::size_t span = 0; span < spans; ++span) {
      arriving->arrived[span] += size * shares[span];
      arriving->partial[span] += size * size * shares[span] * (1 - shares[span]);
    }
  }
}

Row Learner::belief_row(const Call& call, const Decision& decision, std::uint32_t metric) {
  const MetricDefinition& definition = context_.metrics[metric];
  const Trend& trend = context_.model.trend(metric);
  Row row = beliefs_.by_metric.find(decision.director, definition.key);
  if (row == no_row) {
    if (!context_.metrics.fresh(call, decision.row, metric)) return no_row;
    row = beliefs_.by_metric.obtain(call, decision.director, definition.key);
    const double reading = decision.measured[metric];
    const double first = std::abs(reading) < furthest_units * trend.unit ? reading : 0;
    const double floor = floor_of(definition, first + 4 * trend.noise);
    filter_of(row, metric).begin();
    beliefs_.rest[row] = trend.rest.value_or(floor >= 0 ? floor : first);
    beliefs_.lowest[row] = first + 4 * trend.noise;
    beliefs_.usual_players[row] = context_.directors.players[decision.row];
    for (std::size_t each = 0; each < trend.sources.size(); ++each)
      beliefs_.sources[row][each] = context_.metrics[trend.sources[each]].key;
  }
  // A save may be of content with other metrics.
  for (std::size_t each = 0; each < most_sources; ++each) {
    const Symbol source = each < trend.sources.size() ? context_.metrics[trend.sources[each]].key : Symbol::none;
    if (std::exchange(beliefs_.sources[row][each], source) != source)
      filter_of(row, metric).reset_cause(first_source + each);
  }
  return row;
}

void Learner::observe(const Call& call, const Decision& decision, Tick elapsed) {
  if (!context_.settings.learn) return;
  const Metrics& metrics = context_.metrics;
  const double players = context_.directors.players[decision.row];
  const double before = std::exchange(players_seen_[decision.row], players);
  step_[decision.row] = context_.model.step();
  above_rest_.assign(metrics.size(), 0);
  for (std::uint32_t metric = 0; metric < metrics.size(); ++metric) {
    const Row row = metrics[metric].is_sum() ? no_row : belief_row(call, decision, metric);
    if (row == no_row || !beliefs_.tracking[row] || beliefs_.to_skip[row] > 0) continue;
    const double furthest = furthest_units * context_.model.trend(metric).unit;
    above_rest_[metric] = std::clamp(beliefs_.level[row] - beliefs_.rest[row], -furthest, furthest);
  }
  gather_arriving(call, decision, elapsed);
  party_.age(decision.row, context_.model.steps(elapsed));
  const double recovery = party_.factor(decision.row, Party::recovery);
  double score = 0;
  double information = 0;
  for (std::uint32_t metric = 0; metric < metrics.size(); ++metric) {
    const Row row = metrics[metric].is_sum() ? no_row : beliefs_.by_metric.find(decision.director, metrics[metric].key);
    if (row == no_row) continue;
    if (!beliefs_.tracking[row] || elapsed == 0) {
      if (context_.metrics.fresh(call, decision.row, metric)) filter_of(row, metric).settle(decision.measured[metric]);
      continue;
    }
    Observation step{.length = context_.model.steps(elapsed),
                     .causes = context_.model.trend(metric).causes(metric, above_rest_),
                     .recovery = recovery,
                     .upheaval = std::abs(players - before) / std::max({players, before, 1.0}),
                     .floor = floor_of(metrics[metric], beliefs_.lowest[row]),
                     .ceiling = metrics[metric].high};
    step.causes[crowd] = players - beliefs_.usual_players[row];
    for (double& cause : step.causes) cause *= step.length;
    step.causes[proportional] *= recovery;
    step.causes[finite] *= recovery;
    step.causes[joining] = players - before;
    if (context_.metrics.fresh(call, decision.row, metric)) step.reading = decision.measured[metric];
    KalmanFilter filter = filter_of(row, metric);
    assign_slots(decision.director, row, metric, filter, step);
    const Innovation& innovation = filter.advance(step);
    keep_lessons(call, decision.director, row, metric, filter);
    score += innovation.clearing * innovation.surprise * innovation.precision;
    information += innovation.clearing * innovation.clearing * innovation.precision;
    for (const ArrivingEvent& arriving : arriving_) {
      strengths_.add(decision.director, arriving.event, metric, arriving.slot ? innovation.expected[*arriving.slot] : 0,
                     arriving.slot ? innovation.seen[*arriving.slot] : std::nullopt);
    }
  }
  party_.observe(decision.row, Party::recovery, score, information);
  for (const ArrivingEvent& arriving : arriving_) strengths_.end_step(call, decision.row, arriving.event);
  if (!arriving_.empty()) learn_habits(decision.director);
}

void Learner::Tally::add(const Spans& amounts, double counts_for) {
  for (std::size_t span = 0; span < spans; ++span) sum[span] += counts_for * amounts[span];
  weight += counts_for;
}

Spans Learner::Tally::mean() const {
  Spans amounts = sum;
  for (double& amount : amounts) amount /= weight;
  return amounts;
}

void Learner::learn_habits(Id director) {
  const Metrics& metrics = context_.metrics;
  habits_.assign(metrics.size(), {});
  Tally game;
  game.add(usual_arrival, usual_habit_weight);
  for (const Candidate& candidate : context_.candidates.all()) {
    if (lessons_.find(director, candidate.key(), Symbol::none) == no_row) continue;
    for (std::uint32_t metric = 0; metric < metrics.size(); ++metric) {
      const double declared = candidate.declared[metric];
      const Row row = declared != 0 ? lessons_.find(director, candidate.key(), metrics[metric].key) : no_row;
      if (row == no_row) continue;
      Spans shares = amounts_[row];
      const double whole =
          std::copysign(std::max(std::abs(declared), std::abs(peak(shares)) / largest_habit), declared);
      for (double& share : shares) share /= whole;
      const double counts_for =
          std::min(1.0, 2 * std::abs(declared) * candidate.usual_size / context_.model.trend(metric).unit);
      habits_[metric].add(shares, counts_for);
      game.add(shares, counts_for);
    }
  }
  for (std::uint32_t metric = 0; metric < metrics.size(); ++metric) {
    const Row row = beliefs_.by_metric.find(director, metrics[metric].key);
    if (row == no_row) continue;
    habits_[metric].add(game.mean(), game_habit_weight);
    const Spans shares = habits_[metric].mean();
    for (std::size_t span = 0; span < spans; ++span) beliefs_.habit[row][span] = shares[span] - usual_arrival[span];
  }
}

Spans Learner::arrival(Id director, std::uint32_t metric) const {
  Spans shares = usual_arrival;
  const Row row = beliefs_.by_metric.find(director, context_.metrics[metric].key);
  for (std::size_t span = 0; span < spans && row != no_row; ++span) shares[span] += beliefs_.habit.read()[row][span];
  return shares;
}

/// Gives the latest events a slot each, which they keep until all of their effect has arrived.
void Learner::assign_slots(Id director, Row row, std::uint32_t metric, KalmanFilter& filter, Observation& step) {
  auto& slot_events = beliefs_.slot_events[row];
  const auto latest = std::span(arriving_).first(std::min(arriving_.size(), slots));
  for (std::size_t slot = 0; slot < slots; ++slot) {
    const auto holds = [&](const ArrivingEvent& arriving) {
      return context_.candidates[arriving.event].key() == slot_events[slot];
    };
    if (slot_events[slot] == Symbol::none || std::any_of(latest.begin(), latest.end(), holds)) continue;
    slot_events[slot] = Symbol::none;
    filter.load(slot, {});
  }
  for (ArrivingEvent& arriving : latest) {
    arriving.slot.reset();
    const Symbol event = context_.candidates[arriving.event].key();
    auto held = std::find(slot_events.begin(), slot_events.end(), event);
    if (held == slot_events.end()) {
      held = std::find(slot_events.begin(), slot_events.end(), Symbol::none);
      if (held == slot_events.end()) continue;
      *held = event;
      filter.load(held - slot_events.begin(), lesson(director, arriving.event, metric));
    }
    arriving.slot = held - slot_events.begin();
    step.arrived[*arriving.slot] = arriving.arrived;
    step.partial[*arriving.slot] = arriving.partial;
  }
  for (const ArrivingEvent& arriving : std::span(arriving_).subspan(latest.size())) {
    step.known += dot(amounts(director, arriving.event, metric).value_or(Spans{}), arriving.arrived);
  }
}

Effect Learner::lesson(Id director, std::uint32_t event, std::uint32_t metric) {
  Effect effect = context_.model.effect(event, metric, arrival(director, metric));
  const Row row = lessons_.find(director, context_.candidates[event].key(), context_.metrics[metric].key);
  if (row == no_row) return effect;
  effect.amounts = amounts_[row];
  for (std::size_t span = 0; span < spans; ++span) {
    for (std::size_t other = 0; other < spans; ++other) {
      effect.covariance[span][other] = renewed_doubt * effect.covariance[span][other] + doubts_[row][span][other];
    }
  }
  return effect;
}

void Learner::keep_lessons(const Call& call, Id director, Row row, std::uint32_t metric, const KalmanFilter& filter) {
  for (std::size_t slot = 0; slot < slots; ++slot) {
    if (beliefs_.slot_events[row][slot] == Symbol::none) continue;
    const Row kept_in = lessons_.obtain(call, director, beliefs_.slot_events[row][slot], context_.metrics[metric].key);
    const Effect effect = filter.unload(slot);
    const auto event = context_.candidates.find(beliefs_.slot_events[row][slot]);
    declared_[kept_in] = event ? context_.candidates[*event].declared[metric] : 0;
    amounts_[kept_in] = effect.amounts;
    doubts_[kept_in] = effect.covariance;
    clear_[kept_in] =
        stands_out(effect, context_.model.trend(metric).unit / (event ? context_.candidates[*event].usual_size : 1));
  }
}

void Learner::beliefs(Row director, double recovery, std::vector<MetricEstimate>& beliefs) {
  const Metrics& metrics = context_.metrics;
  const Id id = context_.directors.table.id(director);
  beliefs.clear();
  above_rest_.clear();
  for (std::uint32_t metric = 0; metric < metrics.size(); ++metric) {
    const Trend& trend = context_.model.trend(metric);
    const double measured = metrics[metric].column.read()[director];
    const double floor = floor_of(metrics[metric], measured);
    MetricEstimate belief{
        measured, trend.rest.value_or(floor >= 0 ? floor : measured), floor, trend.noise, trend.wobble, trend.drift};
    if (const Row row = context_.settings.learn ? beliefs_.by_metric.find(id, metrics[metric].key) : no_row;
        row != no_row) {
      belief = {beliefs_.tracking.read()[row] ? beliefs_.level.read()[row] : measured,
                beliefs_.rest.read()[row],
                floor_of(metrics[metric], beliefs_.lowest.read()[row]),
                std::sqrt(beliefs_.reading_variance.read()[row]),
                std::sqrt(beliefs_.step_variance.read()[row]),
                beliefs_.drift.read()[row],
                true};
      belief.drift[proportional] *= recovery;
      belief.drift[finite] *= recovery;
      const double extra_players = context_.directors.players.read()[director] - beliefs_.usual_players.read()[row];
      belief.drift[steady] += beliefs_.mean_jump.read()[row] + std::exchange(belief.drift[crowd], 0) * extra_players;
    }
    above_rest_.push_back(belief.level - belief.rest);
    beliefs.push_back(belief);
  }
  for (std::uint32_t metric = 0; metric < metrics.size(); ++metric) {
    if (!beliefs[metric].seen) continue;
    const Matrix& covariance = beliefs_.covariance.read()[beliefs_.by_metric.find(id, metrics[metric].key)];
    const Causes causes = context_.model.trend(metric).causes(metric, above_rest_);
    Causes& drift = beliefs[metric].drift;
    for (std::size_t cause = first_source; cause < drift.size(); ++cause) {
      const double variance = covariance[first_cause + cause][first_cause + cause];
      if (drift[cause] * drift[cause] > clear_deviations * clear_deviations * variance) continue;
      drift[steady] += std::exchange(drift[cause], 0) * causes[cause];
    }
  }
}

std::uint32_t Learner::watched(Id director, std::uint32_t event) {
  const Row row = lessons_.find(director, context_.candidates[event].key(), Symbol::none);
  return row != no_row ? watched_.read()[row] : 0;
}

std::optional<Spans> Learner::amounts(Id director, std::uint32_t event, std::uint32_t metric) {
  const Row row = lessons_.find(director, context_.candidates[event].key(), context_.metrics[metric].key);
  if (row != no_row && clear_.read()[row]) return amounts_.read()[row];
  if (context_.candidates[event].declared[metric] == 0 && !context_.model.taught(event, metric)) return std::nullopt;
  return row != no_row ? amounts_.read()[row] : context_.model.amounts(event, metric, arrival(director, metric));
}

}  // namespace tumult::director

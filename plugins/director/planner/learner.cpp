// Feeds measurements to each metric's filter, and files what the filters learn under each event.
#include "learner.hpp"

#include <algorithm>

namespace tumult::director {
namespace {

/// An undeclared effect or source is acted on once it is this many deviations from nothing.
constexpr double clear_deviations = 2;
/// The least undeclared effect worth planning for, in units.
constexpr double least_effect = 0.06;
/// The share of its first covariance that an effect regains with each occurrence, so that it follows a changing game.
constexpr double renewed_doubt = 0.003;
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

template <class T>
Write<T> kept(const Setup& setup, Table table, const char* name, const char* help) {
  return setup.column<T>(table, name, help, {.guarded = true});
}

Table child_table(const Setup& setup, const char* name, const char* help) {
  return setup.spawns(setup.table(name, help, {.flags = TUMULT_GUARDED, .owner = "directors"}));
}

}  // namespace

Learner::Learner(const Setup& setup, const Knowledge& known)
    : known_(known),
      players_seen_(known.roster.column<double>("players_seen", "How many were playing at its latest measurement")),
      belief_table_(child_table(setup, "director_beliefs", "What each director believes of each metric")),
      beliefs_(setup.write<Id>("director_beliefs", "owner"),
               kept<Symbol>(setup, belief_table_, "metric", "Which metric")),
      mean_(kept<Vector>(setup, belief_table_, "estimates", "Its level, its drift, and the effects in flight")),
      covariance_(kept<Matrix>(setup, belief_table_, "covariance", "How unsure those are")),
      notes_(kept<Notes>(setup, belief_table_, "notes", "Its resting level, its noise and the like")),
      sources_(kept<std::array<Symbol, most_sources>>(setup, belief_table_, "sources", "The metrics that may feed it")),
      seated_(kept<std::array<Symbol, slots>>(setup, belief_table_, "in_flight", "The events being learned")),
      lesson_table_(
          child_table(setup, "director_lessons", "What each director has learned of an event's effect on a metric")),
      lessons_(setup.write<Id>("director_lessons", "owner"), kept<Symbol>(setup, lesson_table_, "event", "Which event"),
               kept<Symbol>(setup, lesson_table_, "metric", "Which metric; empty in the row that counts occurrences")),
      amounts_(kept<Spans>(setup, lesson_table_, "amounts", "What arrives in each span after its start")),
      doubts_(kept<SpanCovariance>(setup, lesson_table_, "covariance", "How unsure those are")),
      clear_(kept<bool>(setup, lesson_table_, "clear", "Whether it stands out from the noise")),
      watched_(kept<std::uint32_t>(setup, lesson_table_, "watched", "How many occurrences have been watched")) {}

void Learner::restore() {
  beliefs_.forget();
  lessons_.forget();
}

void Learner::restart(Row director) {
  for (std::uint32_t metric = 0; metric < known_.gauges.size(); ++metric) {
    const Row row = beliefs_.find(known_.roster.table.id(director), known_.gauges[metric].key);
    if (row != no_row) notes_[row][tracking] = 0;
  }
}

void Learner::note_freshness(std::uint32_t metric, bool fresh) {
  fresh_.resize(known_.gauges.size());
  fresh_[metric] = fresh;
}

Filter Learner::filter_of(Row row, std::uint32_t metric) const {
  return {known_.model.trend(metric), mean_[row], covariance_[row], notes_[row]};
}

void Learner::gather_flights(const Call& call, const Decision& decision, Tick elapsed) {
  flights_.clear();
  for (auto start = decision.recent.rbegin(); start != decision.recent.rend(); ++start) {
    const Tick age = call.tick() - start->tick;
    if (age <= 0 || known_.model.steps(age - elapsed) >= reach) continue;
    if (age <= elapsed) {
      const Row row = lessons_.obtain(call, decision.director, known_.deck[start->event].key());
      ++watched_[row];
    }
    auto flight =
        std::find_if(flights_.begin(), flights_.end(), [&](const Flight& each) { return each.event == start->event; });
    if (flight == flights_.end()) flight = flights_.insert(flight, {start->event});
    const Spans shares = known_.model.arriving(known_.model.steps(age - elapsed), known_.model.steps(age));
    for (std::size_t span = 0; span < spans; ++span) {
      flight->arrived[span] += start->magnitude * shares[span];
      flight->partial[span] += start->magnitude * start->magnitude * shares[span] * (1 - shares[span]);
    }
  }
}

Row Learner::belief_row(const Call& call, const Decision& decision, std::uint32_t metric) {
  const Gauge& gauge = known_.gauges[metric];
  const Trend& trend = known_.model.trend(metric);
  Row row = beliefs_.find(decision.director, gauge.key);
  if (row == no_row) {
    if (!fresh_[metric]) return no_row;
    row = beliefs_.obtain(call, decision.director, gauge.key);
    const double reading = decision.measured[metric];
    const double first = std::abs(reading) < furthest_units * trend.unit ? reading : 0;
    const double floor = floor_of(gauge, first + 4 * trend.noise);
    filter_of(row, metric).begin();
    notes_[row][rest] = trend.rest.value_or(floor >= 0 ? floor : first);
    notes_[row][lowest] = first + 4 * trend.noise;
    notes_[row][usual_players] = known_.roster.players[decision.row];
    for (std::size_t each = 0; each < trend.sources.size(); ++each)
      sources_[row][each] = known_.gauges[trend.sources[each]].key;
  }
  // A save may be of content with other metrics.
  for (std::size_t each = 0; each < most_sources; ++each) {
    const Symbol source = each < trend.sources.size() ? known_.gauges[trend.sources[each]].key : Symbol::none;
    if (std::exchange(sources_[row][each], source) != source) filter_of(row, metric).reset_cause(first_source + each);
  }
  return row;
}

void Learner::observe(const Call& call, const Decision& decision, Tick elapsed) {
  if (!known_.settings.learn) return;
  const Gauges& gauges = known_.gauges;
  const double players = known_.roster.players[decision.row];
  const double before = std::exchange(players_seen_[decision.row], players);
  gather_flights(call, decision, elapsed);
  above_rest_.assign(gauges.size(), 0);
  for (std::uint32_t metric = 0; metric < gauges.size(); ++metric) {
    const Row row = gauges[metric].is_sum() ? no_row : belief_row(call, decision, metric);
    if (row == no_row || notes_[row][tracking] == 0 || notes_[row][astray] > 0) continue;
    const double furthest = furthest_units * known_.model.trend(metric).unit;
    above_rest_[metric] = std::clamp(mean_[row][0] - notes_[row][rest], -furthest, furthest);
  }
  for (std::uint32_t metric = 0; metric < gauges.size(); ++metric) {
    const Row row = gauges[metric].is_sum() ? no_row : beliefs_.find(decision.director, gauges[metric].key);
    if (row == no_row) continue;
    if (notes_[row][tracking] == 0 || elapsed == 0) {
      if (fresh_[metric]) filter_of(row, metric).settle(decision.measured[metric]);
      continue;
    }
    Step step{.length = known_.model.steps(elapsed),
              .causes = known_.model.trend(metric).causes(metric, above_rest_),
              .upheaval = std::abs(players - before) / std::max({players, before, 1.0}),
              .floor = floor_of(gauges[metric], notes_[row][lowest]),
              .ceiling = gauges[metric].high};
    step.causes[crowd] = players - notes_[row][usual_players];
    for (double& cause : step.causes) cause *= step.length;
    step.causes[joining] = players - before;
    if (fresh_[metric]) step.reading = decision.measured[metric];
    seat_flights(decision.director, row, metric, step);
    filter_of(row, metric).advance(step);
    keep_lessons(call, decision.director, row, metric);
  }
}

/// Gives the latest flights a slot each, where they stay until they have landed.
void Learner::seat_flights(Id director, Row row, std::uint32_t metric, Step& step) {
  auto& seated = seated_[row];
  const auto latest = std::span(flights_).first(std::min(flights_.size(), slots));
  for (std::size_t slot = 0; slot < slots; ++slot) {
    const auto sits_here = [&](const Flight& flight) { return known_.deck[flight.event].key() == seated[slot]; };
    if (seated[slot] == Symbol::none || std::any_of(latest.begin(), latest.end(), sits_here)) continue;
    seated[slot] = Symbol::none;
    filter_of(row, metric).load(slot, {});
  }
  for (const Flight& flight : latest) {
    const Symbol event = known_.deck[flight.event].key();
    auto* seat = std::find(seated.begin(), seated.end(), event);
    if (seat == seated.end()) {
      seat = std::find(seated.begin(), seated.end(), Symbol::none);
      if (seat == seated.end()) continue;
      *seat = event;
      filter_of(row, metric).load(seat - seated.begin(), lesson(director, flight.event, metric));
    }
    step.arrived[seat - seated.begin()] = flight.arrived;
    step.partial[seat - seated.begin()] = flight.partial;
  }
  for (const Flight& flight : std::span(flights_).subspan(latest.size())) {
    step.known += dot(amounts(director, flight.event, metric).value_or(Spans{}), flight.arrived);
  }
}

Effect Learner::lesson(Id director, std::uint32_t event, std::uint32_t metric) {
  Effect effect = known_.model.effect(event, metric);
  const Row row = lessons_.find(director, known_.deck[event].key(), known_.gauges[metric].key);
  if (row == no_row) return effect;
  effect.amounts = amounts_[row];
  for (std::size_t span = 0; span < spans; ++span) {
    for (std::size_t other = 0; other < spans; ++other) {
      effect.covariance[span][other] = renewed_doubt * effect.covariance[span][other] + doubts_[row][span][other];
    }
  }
  return effect;
}

void Learner::keep_lessons(const Call& call, Id director, Row row, std::uint32_t metric) {
  for (std::size_t slot = 0; slot < slots; ++slot) {
    if (seated_[row][slot] == Symbol::none) continue;
    const Row kept_in = lessons_.obtain(call, director, seated_[row][slot], known_.gauges[metric].key);
    const Effect effect = filter_of(row, metric).unload(slot);
    amounts_[kept_in] = effect.amounts;
    doubts_[kept_in] = effect.covariance;
    clear_[kept_in] = stands_out(effect, known_.model.trend(metric).unit);
  }
}

void Learner::beliefs(Row director, std::vector<Belief>& beliefs) {
  const Gauges& gauges = known_.gauges;
  const Id id = known_.roster.table.id(director);
  beliefs.clear();
  above_rest_.clear();
  for (std::uint32_t metric = 0; metric < gauges.size(); ++metric) {
    const Trend& trend = known_.model.trend(metric);
    const double measured = gauges[metric].column.read()[director];
    const double floor = floor_of(gauges[metric], measured);
    Belief belief{measured,   trend.rest.value_or(floor >= 0 ? floor : measured), floor, trend.noise, trend.wobble,
                  trend.drift};
    if (const Row row = known_.settings.learn ? beliefs_.find(id, gauges[metric].key) : no_row; row != no_row) {
      const Notes& notes = notes_.read()[row];
      belief = {notes[tracking] != 0 ? mean_.read()[row][0] : measured,
                notes[rest],
                floor_of(gauges[metric], notes[lowest]),
                std::sqrt(notes[noise]),
                std::sqrt(notes[wobble]),
                {},
                true};
      std::copy_n(&mean_.read()[row][first_cause], belief.drift.size(), belief.drift.begin());
      const double extra_players = known_.roster.players.read()[director] - notes[usual_players];
      belief.drift[steady] += notes[trouble] + std::exchange(belief.drift[crowd], 0) * extra_players;
    }
    above_rest_.push_back(belief.level - belief.rest);
    beliefs.push_back(belief);
  }
  for (std::uint32_t metric = 0; metric < gauges.size(); ++metric) {
    if (!beliefs[metric].seen) continue;
    const Matrix& covariance = covariance_.read()[beliefs_.find(id, gauges[metric].key)];
    const Causes causes = known_.model.trend(metric).causes(metric, above_rest_);
    Causes& drift = beliefs[metric].drift;
    for (std::size_t cause = first_source; cause < drift.size(); ++cause) {
      const double variance = covariance[first_cause + cause][first_cause + cause];
      if (drift[cause] * drift[cause] > clear_deviations * clear_deviations * variance) continue;
      drift[steady] += std::exchange(drift[cause], 0) * causes[cause];
    }
  }
}

std::uint32_t Learner::watched(Id director, std::uint32_t event) {
  const Row row = lessons_.find(director, known_.deck[event].key());
  return row != no_row ? watched_.read()[row] : 0;
}

std::optional<Spans> Learner::amounts(Id director, std::uint32_t event, std::uint32_t metric) {
  const Row row = lessons_.find(director, known_.deck[event].key(), known_.gauges[metric].key);
  if (row != no_row && clear_.read()[row]) return amounts_.read()[row];
  const Spans assumed = known_.model.amounts(event, metric);
  if (assumed == Spans{}) return std::nullopt;
  return row != no_row ? amounts_.read()[row] : assumed;
}

}  // namespace tumult::director

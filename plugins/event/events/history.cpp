// Keeps each director's latest starts, and tallies of the older ones.
#include "history.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace tumult::events {

EventHistory::EventHistory(const Setup& setup, const EventCatalogue& catalogue)
    : catalogue_(catalogue),
      directors_(setup),
      length_(setup.private_column<std::uint8_t>(directors_.table, "recent_count", "How many starts are kept")),
      event_(setup.private_column<std::array<Symbol, kept>>(directors_.table, "recent_events",
                                                            "The latest starts, oldest first", {.names = "event"})),
      occurrence_(setup.private_column<std::array<Id, kept>>(directors_.table, "recent_ids", "Their ids")),
      start_(setup.private_column<std::array<Tick, kept>>(directors_.table, "recent_ticks", "Their ticks")),
      skipped_before_(setup.private_column<std::array<Tick, kept>>(directors_.table, "recent_skips",
                                                                   "The ticks skipped in the round before each")),
      size_(setup.private_column<std::array<double, kept>>(directors_.table, "recent_sizes", "Their sizes")),
      price_(setup.private_column<std::array<double, kept>>(directors_.table, "recent_prices", "What they cost")),
      credits_(setup.providers<tumult_director>(TUMULT_DIRECTOR_ID).front().functions->credits),
      tally_owner_(Directors::child_table(setup, "event_tallies", "Each event's earlier starts in this round")),
      owned_tallies_(setup, tally_owner_),
      tally_table_(tally_owner_.table()),
      tallies_(setup, tally_owner_,
               setup.guarded_column<Symbol>(tally_table_, "event", "The event", {.names = "event"})),
      tally_count_(setup.guarded_column<std::uint32_t>(tally_table_, "count", "How many there were")),
      tally_last_(setup.guarded_column<Tick>(tally_table_, "last", "The tick of the last")),
      tally_skipped_(
          setup.guarded_column<Tick>(tally_table_, "skipped", "The ticks skipped in the round before the last")),
      barred_until_(setup.guarded_column<Tick>(tally_table_, "barred_until", "When its veto ends")),
      failures_(setup.guarded_column<std::uint32_t>(tally_table_, "failures", "How often it has failed to start")),
      retry_at_(setup.guarded_column<Tick>(tally_table_, "retry_at", "When it may be tried again")) {
  if (credits_) setup.writes(credits_);
}

void EventHistory::make_room(const Call& call, Row director, const std::function<bool(Id)>& is_waiting) {
  if (length_[director] < kept) return;
  const auto& starts = start_[director];
  std::size_t earliest = kept;
  for (std::size_t lane = 0; lane < kept; ++lane) {
    if ((earliest == kept || starts[lane] < starts[earliest]) && !is_waiting(occurrence_[director][lane]))
      earliest = lane;
  }
  if (earliest == kept) return erase(director, kept - 1);
  const Row tally = tallies_.obtain(call, directors_.table.id(director), event_[director][earliest]);
  ++tally_count_[tally];
  tally_last_[tally] = std::max(tally_last_[tally], starts[earliest]);
  tally_skipped_[tally] = std::max(tally_skipped_[tally], skipped_before_[director][earliest]);
  erase(director, earliest);
}

void EventHistory::add(Row director, Symbol event, Id occurrence, Tick start, double size, double price) {
  const std::size_t lane = length_[director]++;
  event_[director][lane] = event;
  occurrence_[director][lane] = occurrence;
  start_[director][lane] = start;
  skipped_before_[director][lane] = directors_.skipped[director];
  size_[director][lane] = size;
  price_[director][lane] = price;
  if (credits_) credits_[director] -= price;
}

void EventHistory::erase(Row director, std::size_t lane) {
  const auto close_up = [lane](auto& lanes) {
    std::copy(lanes.begin() + lane + 1, lanes.end(), lanes.begin() + lane);
    lanes.back() = {};
  };
  close_up(event_[director]);
  close_up(occurrence_[director]);
  close_up(start_[director]);
  close_up(skipped_before_[director]);
  close_up(size_[director]);
  close_up(price_[director]);
  length_[director] = std::min<std::size_t>(length_[director], kept) - 1;
}

std::size_t EventHistory::lane_of(Row director, Id occurrence) const {
  const auto& ids = occurrence_.read()[director];
  return static_cast<std::size_t>(std::find(ids.begin(), ids.end(), occurrence) - ids.begin());
}

bool EventHistory::strike(Row director, Id occurrence) {
  const std::size_t lane = lane_of(director, occurrence);
  if (lane == kept) return false;
  if (credits_) credits_[director] += price_[director][lane];
  erase(director, lane);
  return true;
}

double EventHistory::size(Row director, Id occurrence) const {
  return size_.read()[director][lane_of(director, occurrence)];
}

double EventHistory::reduce(Row director, Id occurrence, double size) {
  const std::size_t lane = lane_of(director, occurrence);
  const double price = price_[director][lane];
  const double before = std::exchange(size_[director][lane], size);
  const double refund = price * (before - size) / before;
  price_[director][lane] -= refund;
  if (credits_) credits_[director] += refund;
  return refund;
}

std::pair<Row, Symbol> EventHistory::find(Id occurrence) const {
  const auto ids = occurrence_.read().all();
  for (Row director = 0; director < ids.size(); ++director) {
    for (std::size_t lane = 0; lane < kept; ++lane) {
      if (ids[director][lane] == occurrence) return {director, event_.read()[director][lane]};
    }
  }
  return {no_row, Symbol::none};
}

void EventHistory::bar(const Call& call, Row director, Symbol event, Tick until) {
  const Row tally = tallies_.obtain(call, directors_.table.id(director), event);
  barred_until_[tally] = until;
}

void EventHistory::note_failure(const Call& call, Row director, Symbol event, std::optional<Tick> away) {
  constexpr Tick least_turns = 3;
  constexpr std::uint32_t most_doublings = 3;
  const Row tally = tallies_.obtain(call, directors_.table.id(director), event);
  const Tick turns = least_turns << std::min(failures_[tally]++, most_doublings);
  retry_at_[tally] =
      call.tick() + away.value_or(turns * std::min<Tick>(directors_.pace[director], TUMULT_NEVER / turns));
}

void EventHistory::move(Row director, Id occurrence, Tick start) {
  for (std::size_t lane = 0; lane < kept; ++lane) {
    if (occurrence_[director][lane] != occurrence) continue;
    start_[director][lane] = start;
    skipped_before_[director][lane] = directors_.skipped[director];
  }
}

void EventHistory::clear(const Call& call, Row director) {
  while (length_[director] > 0) erase(director, 0);
  for (const Row tally : owned_tallies_.of(directors_.table.id(director)))
    call.remove(tally_table_, tally_table_.id(tally));
}

void EventHistory::tell_of_removed(const Call& call) const {
  std::set<Symbol> gone;
  for (const auto& latest : event_.read().all()) {
    for (const Symbol event : latest) {
      if (event != Symbol::none && catalogue_.find(event) == nullptr) gone.insert(event);
    }
  }
  for (const Symbol event : gone) {
    call.warn({}, join("the event ", backquoted(call.text(event)),
                       " has happened and is gone; if it has a new name, give that under `renamed.names` to keep its "
                       "count and cooldown"));
  }
}

void EventHistory::list_latest(Row director, std::vector<tumult_event_start>& starts) const {
  starts.clear();
  for (std::size_t lane = 0; lane < std::min<std::size_t>(length_.read()[director], kept); ++lane) {
    if (const Event* event = catalogue_.find(event_.read()[director][lane])) {
      starts.push_back({catalogue_.index(*event), start_.read()[director][lane],
                        directors_.skipped[director] - skipped_before_.read()[director][lane],
                        size_.read()[director][lane]});
    }
  }
}

void EventHistory::tally(const Call& call, Row director, std::span<const tumult_event_start> recent,
                         std::span<tumult_event_gate> gates) {
  for (const Event& event : catalogue_.all()) {
    tumult_event_gate& gate = gates[catalogue_.index(event)];
    gate = {.last = TUMULT_LONG_AGO, .skipped = directors_.skipped[director], .awaited = TUMULT_NEVER};
    const Row tally = tallies_.find(directors_.table.id(director), event.name);
    if (tally == no_row) continue;
    gate.opens = std::max(barred_until_.read()[tally], retry_at_.read()[tally]);
    if (gate.opens > call.tick())
      gate.shut = gate.opens == retry_at_.read()[tally] ? &refusals::failed : &refusals::vetoed;
    gate.count = tally_count_.read()[tally];
    gate.skipped -= tally_skipped_.read()[tally];
    if (gate.count > 0) gate.last = tally_last_.read()[tally];
  }
  for (const tumult_event_start& start : recent) {
    ++gates[start.event].count;
    gates[start.event].skipped = std::min(gates[start.event].skipped, start.skipped);
    gates[start.event].last = std::max(gates[start.event].last, start.tick);
  }
}

}  // namespace tumult::events

// The director's side of the events service. With no such service there are no candidates.
#include "candidates.hpp"

#include <algorithm>

namespace tumult::director {
namespace {

/// Help still counts as harmless with side effects up to this share of it.
constexpr double harmless_share = 0.1;

Candidate read_candidate(const Setup& setup, const Metrics& metrics, const tumult_event_entry& entry) {
  Candidate candidate{entry, std::vector<double>(metrics.size())};
  double harm = 0;
  double help = 0;
  for (const Value amount : Value(entry.chaos)) {
    const auto metric = find_metric(setup, amount.key(), amount.key_place());
    if (!metric) continue;
    if (metrics[*metric].is_sum()) {
      setup.error(amount.key_place(), join(backquoted(amount.key()), " is a sum: declare the chaos of its parts"));
    }
    candidate.declared[*metric] = amount.number();
    (amount.number() > 0 ? harm : help) += std::abs(amount.number()) / metrics[*metric].scale;
  }
  metrics.add_up(candidate.declared);
  candidate.harmful = harm > harmless_share * help;
  candidate.helpful = help > 0 && !candidate.harmful;
  for (const Value tag : Value(entry.tags)) candidate.labels.push_back(static_cast<tumult_symbol>(symbol(tag.text())));
  return candidate;
}

}  // namespace

double Candidate::cut_to(double size, double most) const {
  most *= 1 + 1e-9;  // Credits are a sum of small amounts, and may fall short of a price by rounding alone.
  if (size <= most) return size;
  const double cut = min_size == std::floor(min_size) ? std::floor(most) : most;
  return cut >= smallest(size) ? cut : 0;
}

bool Candidate::tagged(tumult_symbol tag) const { return std::find(labels.begin(), labels.end(), tag) != labels.end(); }

bool Candidate::answers_to(std::string_view label) const {
  return symbol(label) == key() || tagged(static_cast<tumult_symbol>(symbol(label)));
}

void Candidates::connect(const Setup& setup, const Metrics& metrics) {
  events_ = setup.service<tumult_events>(TUMULT_EVENTS_ID);
  if (!events_) return;
  leanings_ = Leanings(setup);
  std::uint32_t count = 0;
  const tumult_event_entry* entries = events_.functions->entries(events_.self, &count);
  for (std::uint32_t event = 0; event < count; ++event) {
    candidates_.push_back(read_candidate(setup, metrics, entries[event]));
    places_[candidates_.back().key()] = event;
    leanings_.add(setup, event, Value(entries[event].memes));
  }
}

std::optional<std::uint32_t> Candidates::find(Symbol name) const {
  const auto found = places_.find(name);
  return found != places_.end() ? std::optional(found->second) : std::nullopt;
}

void Candidates::gates(const Call& call, Id director, bool with_casts, std::vector<Gate>& gates) const {
  gates.resize(size());
  if (events_)
    require(events_.functions->gates(events_.self, call.raw(), static_cast<tumult_id>(director), with_casts ? 1 : 0,
                                     gates.data()));
}

void Candidates::weights(const Call& call, Id director, std::vector<double>& weights) {
  weights.clear();
  for (const Candidate& candidate : candidates_) weights.push_back(candidate.weight);
  leanings_.weigh(call, director, weights);
}

std::span<const Start> Candidates::recent(const Call& call, Id director) const {
  const Start* first = nullptr;
  std::uint32_t count = 0;
  if (events_)
    require(events_.functions->recent(events_.self, call.raw(), static_cast<tumult_id>(director), &first, &count));
  return {first, count};
}

std::span<const tumult_coming_event> Candidates::coming(const Call& call, Id director) const {
  const tumult_coming_event* first = nullptr;
  std::uint32_t count = 0;
  if (events_)
    require(events_.functions->coming(events_.self, call.raw(), static_cast<tumult_id>(director), &first, &count));
  return {first, count};
}

void Candidates::launch(const Call& call, Id director, std::uint32_t event, double size, double price) const {
  require(events_.functions->launch(events_.self, call.raw(), static_cast<tumult_id>(director), event, size, price));
}

std::string Candidates::explain(const Call& call, Id director, std::uint32_t event, Refusal why) const {
  const char* text = "";
  require(events_.functions->explain(events_.self, call.raw(), static_cast<tumult_id>(director), event, why, &text));
  return text;
}

void Candidates::call_off(const Call& call, Id director, std::uint32_t event, Refusal why) const {
  require(events_.functions->call_off(events_.self, call.raw(), static_cast<tumult_id>(director), event, why));
}

void Candidates::restart(const Call& call, Id director) const {
  if (events_) require(events_.functions->restart(events_.self, call.raw(), static_cast<tumult_id>(director)));
}

}  // namespace tumult::director

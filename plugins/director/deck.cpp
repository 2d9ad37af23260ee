// The director's side of the events service. With no such service the deck is empty.
#include "deck.hpp"

#include <algorithm>

namespace tumult::director {
namespace {

/// Help still counts as harmless with side effects up to this share of it.
constexpr double harmless_share = 0.1;

Card read_card(const Setup& setup, const Gauges& gauges, const tumult_event_entry& entry) {
  Card card{entry, std::vector<double>(gauges.size())};
  double harm = 0;
  double help = 0;
  for (const Value amount : Value(entry.chaos)) {
    const auto metric = find_metric(setup, amount.key(), amount.key_place());
    if (!metric) continue;
    if (gauges[*metric].is_sum()) {
      setup.error(amount.key_place(), join("`", amount.key(), "` is a sum: declare the chaos of its parts"));
    }
    card.declared[*metric] = amount.number();
    (amount.number() > 0 ? harm : help) += std::abs(amount.number()) / gauges[*metric].scale;
  }
  gauges.add_up(card.declared);
  card.harmful = harm > harmless_share * help;
  card.helpful = help > 0 && !card.harmful;
  for (const Value tag : Value(entry.tags)) card.labels.push_back(static_cast<tumult_symbol>(symbol(tag.text())));
  return card;
}

}  // namespace

bool Card::tagged(tumult_symbol tag) const { return std::find(labels.begin(), labels.end(), tag) != labels.end(); }

bool Card::answers_to(std::string_view label) const {
  return symbol(label) == key() || tagged(static_cast<tumult_symbol>(symbol(label)));
}

void Deck::connect(const Setup& setup, const Gauges& gauges) {
  events_ = setup.service<tumult_events>(TUMULT_EVENTS_ID);
  if (!events_) return;
  leanings_ = Leanings(setup);
  std::uint32_t count = 0;
  const tumult_event_entry* entries = events_.functions->entries(events_.self, &count);
  for (std::uint32_t event = 0; event < count; ++event) {
    cards_.push_back(read_card(setup, gauges, entries[event]));
    places_[cards_.back().key()] = event;
    leanings_.add(setup, event, Value(entries[event].memes));
  }
}

std::optional<std::uint32_t> Deck::find(Symbol name) const {
  const auto found = places_.find(name);
  return found != places_.end() ? std::optional(found->second) : std::nullopt;
}

void Deck::gates(const Call& call, Id director, std::vector<Gate>& gates) const {
  gates.resize(size());
  if (events_)
    require(events_.functions->gates(events_.self, call.raw(), static_cast<tumult_id>(director), gates.data()));
}

void Deck::weights(const Call& call, Id director, std::vector<double>& weights) {
  weights.clear();
  for (const Card& card : cards_) weights.push_back(card.weight);
  leanings_.weigh(call, director, weights);
}

std::span<const Start> Deck::recent(const Call& call, Id director) const {
  const Start* first = nullptr;
  std::uint32_t count = 0;
  if (events_)
    require(events_.functions->recent(events_.self, call.raw(), static_cast<tumult_id>(director), &first, &count));
  return {first, count};
}

void Deck::launch(const Call& call, Id director, std::uint32_t event) const {
  require(events_.functions->launch(events_.self, call.raw(), static_cast<tumult_id>(director), event));
}

void Deck::restart(const Call& call, Id director) const {
  if (events_) require(events_.functions->restart(events_.self, call.raw(), static_cast<tumult_id>(director)));
}

}  // namespace tumult::director

// The events that a director chooses among, with their chaos resolved to metrics.
#pragma once

#include <tumult/services/lean.hpp>
#include <unordered_map>

#include "metrics.hpp"

namespace tumult::director {

using Gate = tumult_event_gate;
using Start = tumult_event_start;

struct Candidate : tumult_event_entry {
  std::vector<double> declared{};  ///< For every metric, sums included.
  std::vector<tumult_symbol> labels{};
  bool harmful = false;
  bool helpful = false;

  /// Whether it declares no chaos, and so can serve no goal.
  bool harmless() const { return !harmful && !helpful; }
  Symbol key() const { return Symbol{name}; }
  /// The least to which a size may be cut down.
  double smallest(double size) const { return min_size > 0 && min_size < size ? min_size : size; }
  /// A size cut down to at most `most`, or 0 if it may not be.
  double cut_to(double size, double most) const;
  bool tagged(tumult_symbol tag) const;
  /// Whether a name is this event's own or one of its tags.
  bool answers_to(std::string_view label) const;
};

class Candidates {
 public:
  void connect(const Setup& setup, const Metrics& metrics);

  std::uint32_t size() const { return static_cast<std::uint32_t>(candidates_.size()); }
  const Candidate& operator[](std::size_t index) const { return candidates_[index]; }
  std::span<const Candidate> all() const { return candidates_; }
  std::optional<std::uint32_t> find(Symbol name) const;

  void gates(const Call& call, Id director, bool with_casts, std::vector<Gate>& gates) const;
  /// Each event's weight, leaned by whatever leans it.
  void weights(const Call& call, Id director, std::vector<double>& weights);
  std::span<const Start> recent(const Call& call, Id director) const;
  /// With no director, those of them all.
  std::span<const tumult_coming_event> coming(const Call& call, Id director) const;
  void launch(const Call& call, Id director, std::uint32_t event, double size, double price) const;
  std::string explain(const Call& call, Id director, std::uint32_t event, Refusal why) const;
  void call_off(const Call& call, Id director, std::uint32_t event, Refusal why) const;
  void restart(const Call& call, Id director) const;

 private:
  Provider<tumult_events> events_;
  std::vector<Candidate> candidates_;
  std::unordered_map<Symbol, std::uint32_t> places_;
  Leanings leanings_;
};

}  // namespace tumult::director

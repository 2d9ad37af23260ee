// What the story plugins want, now and in the beats to come, merged into one goal for any moment.
#pragma once

#include <tumult/kinds/story.h>

#include "candidates.hpp"

namespace tumult::director {

/// One metric's goal.
struct Band {
  double low = -math::infinity;
  double high = math::infinity;
  bool wanted = false;

  double miss(double amount) const { return amount < low ? amount - low : (amount > high ? amount - high : 0); }
};

struct ExpectedBeat {
  double from = 0;  ///< Seconds from now.
  double until = 0;
  std::uint32_t flags = 0;
  Symbol story{};
  Symbol name{};
  std::uint64_t serial = 0;
  Place place{};
  double seconds = 0;
  double at_least = 0;
  std::vector<tumult_exit> exits;
  std::vector<tumult_aim> aims;
  std::vector<tumult_symbol> allow;
  std::vector<tumult_symbol> forbid;

  bool covers(double seconds) const { return from <= seconds && seconds < until; }
  /// Why an event may not start in this beat, or null.
  Refusal refusal(const Candidate& candidate, bool harmful) const;
};

class Stories {
 public:
  void connect(const Setup& setup, std::uint32_t metrics);

  std::vector<std::string> modes() const;
  void restart(const Call& call, Id director) const;
  void advance(const Call& call, const tumult_situation& now) const;
  /// Asks for the present and coming beats. Each plugin's last is taken to go on.
  void look(const Call& call, const tumult_situation& now);
  /// Asks instead for every beat that might be told, and says whether every plugin knew.
  bool survey(const Call& call);

  /// The first is the one that is announced.
  std::span<const ExpectedBeat> beats() const { return {beats_.data(), used_}; }
  /// Expects a beat to end at some seconds from now, and brings the later ones of its story forward.
  void end_early(std::size_t beat, double seconds);
  /// Whether a present beat refuses every event.
  bool quiet() const;
  void goal_at(double seconds, std::vector<Band>& goal) const;
  /// Why an event may not start then, or null.
  Refusal refusal_at(double seconds, const Candidate& candidate, bool harmful) const;

 private:
  template <class Ask>
  void collect(Ask ask);
  void add(const tumult_beat& told);

  std::vector<Provider<tumult_story>> providers_;
  std::uint32_t metrics_ = 0;
  std::vector<ExpectedBeat> beats_;  ///< Kept past `used_` for their memory.
  std::size_t used_ = 0;
  double elapsed_ = 0;
  bool faulty_ = false;
};

}  // namespace tumult::director

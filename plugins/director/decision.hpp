// One decision: what a director knew, how each event stood, and what it chose. Making one changes no state.
#pragma once

#include "planner/model.hpp"
#include "stories.hpp"

namespace tumult::director {

struct Rating {
  Refusal refused = nullptr;
  double score = 0;  ///< A cost, of which less is better; in a lottery, its chance.
};

struct Planned {
  std::uint32_t event = 0;
  Tick tick = 0;
  double size = 1;
};

struct Purse {
  double credits = 0;
  double income = 0;  ///< For each second.
  double most = 0;
};

struct Decision {
  Row row = 0;
  Id director{};
  const Pacing* pacing = nullptr;
  std::vector<double> measured;
  std::vector<Band> goal;
  std::vector<std::uint32_t> stale;
  std::vector<bool> known;  ///< Whether each metric has been measured in this round.
  std::span<const Start> recent;
  std::vector<Gate> gates;
  std::vector<double> weights;
  std::optional<Purse> purse;
  double room = 0;                 ///< Under the cap on the living, if there is one.
  std::vector<double> full_sizes;  ///< With a purse: each event's size if the purse were full.

  std::vector<Rating> ratings;
  bool lottery = false;
  std::string_view overdue;  ///< The key of `force_after` that decided it, if one did.
  bool follow_up = false;    ///< Whether an earlier event asked for it.
  bool by_turn = false;      ///< Whether a harmless event had its turn.
  double idle_score = 0;     ///< The cost of starting nothing now.
  std::optional<std::uint32_t> chosen;
  std::vector<Planned> plan;

  // What `greedy` works in, kept for its memory.
  std::vector<std::pair<double, std::uint32_t>> helping;
  std::vector<double> drawn_among;
};

/// The parts of a director that choosing looks at.
struct DecisionContext {
  const DirectorSettings& settings;
  const DirectorTable& directors;
  const Metrics& metrics;
  const Candidates& candidates;
  const Stories& stories;
  const GameModel& model;
};

/// The sum over the goal's metrics of the squared, scaled miss, if `size` times `effect` were added.
double distance(const Metrics& metrics, const Decision& decision, std::span<const double> effect = {}, double size = 0);

/// Refuses the events that no policy may choose now.
void screen(const Call& call, const DecisionContext& context, Decision& decision);
/// Chooses the follow-up that has waited longest, if any is due and allowed.
bool choose_follow_up(const Call& call, Decision& decision);
/// Chooses among the events that `force_after` says are overdue, if there are any.
bool choose_overdue(const Call& call, const DecisionContext& context, Decision& decision);
void choose_greedily(const Call& call, const DecisionContext& context, Decision& decision);
/// After `planner` or `greedy`, which have no use for an event that serves no goal: draws whether it is the turn of
/// one.
void give_harmless_a_turn(const Call& call, const DecisionContext& context, Decision& decision);
void choose_by_lottery(const Call& call, Decision& decision);

}  // namespace tumult::director

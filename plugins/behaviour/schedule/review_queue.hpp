// Decides who is reviewed when. Only agents and those in the table of a loaded scene have a review to come; nobody else
// is looked at. The queue is a cache: a review that nothing called for changes nothing.
#pragma once

#include <queue>

#include "agent_sync.hpp"

namespace tumult::schedule {

class ReviewQueue {
 public:
  ReviewQueue(Setup& setup, ScheduleData& data, AgentSync& sync);

  void start(Call& call);
  void restore();
  void tick(Call& call);

  /// Does whatever is due. A command calls it before it changes anything.
  void refresh(Call& call);
  /// Reviews some people now, and loads or unloads scenes to suit the players. A command calls it last.
  void finish(Call& call, std::span<const PersonSlot> changed = {});

 private:
  using Review = std::pair<Moment, PersonSlot>;

  void review_upcoming(Call& call, ReviewCause cause);
  void review_due(Call& call, ReviewCause cause);
  void watch_agents(Call& call, Row begin, Row end);
  void queue_agents();
  void queue_watched();

  ScheduleData& data_;
  AgentSync& sync_;
  Read<Moment> skipped_;
  Write<Moment> skipped_so_far_;
  Tick rounds_;  ///< The most ticks that it takes to watch every agent once.

  std::priority_queue<Review, std::vector<Review>, std::greater<>> upcoming_;
  std::vector<Moment> next_review_;  ///< By person: the one review of theirs that counts.
  std::vector<PersonSlot> due_;
};

/// Declares the commands that change people, and those that move players.
void add_commands(const Setup& setup, ScheduleData& data, AgentSync& sync, ReviewQueue& reviews);

}  // namespace tumult::schedule

// Decides who is reviewed when. Only agents and those in the table of a loaded scene have a review to come; nobody else
// is looked at, unless content reads where people are or a door is locked. The queue is a cache: a review that nothing
// called for changes nothing.
#pragma once

#include <queue>

#include "agent_sync.hpp"
#include "own_conditions.hpp"

namespace tumult::schedule {

class ReviewQueue {
 public:
  ReviewQueue(Setup& setup, ScheduleData& data, AgentSync& sync);

  void start(Call& call);
  void restore();
  /// Tests each condition on a person afresh, for new content.
  void test_everyone(Call& call) { own_conditions_.test(call, data_.people.with_own_conditions(), false, due_); }
  void tick(Call& call);
  /// The same for a slice of skipped time.
  void pass_slice(Call& call);

  /// Does whatever is due. A command calls it before it changes anything.
  void refresh(Call& call);
  /// Reviews some people now, and loads or unloads scenes to suit the players. A command calls it last.
  void finish(Call& call, std::span<const PersonSlot> changed = {});

  /// As `finish`, for those who have just been added, and for someone who has just been given a plan.
  void welcome(Call& call, std::span<const PersonSlot> added);
  void replanned(Call& call, PersonSlot person);

 private:
  using Review = std::pair<Moment, PersonSlot>;

  Moment last_reviewed() const;
  void notice_changes(Call& call);
  void visit_out_of_sight(Call& call);
  void review_upcoming(Call& call, ReviewCause cause);
  void review_due(Call& call, ReviewCause cause);
  void watch_agents(Call& call, Row begin, Row end);
  void queue_agents();
  void queue_watched();

  ScheduleData& data_;
  AgentSync& sync_;
  Read<Moment> skipped_;
  Write<Moment> skipped_so_far_, reviewed_, visited_;
  OwnConditions own_conditions_;
  Tick rounds_;  ///< The most ticks that it takes to watch every agent once.

  struct Reviews : std::priority_queue<Review, std::vector<Review>, std::greater<>> {
    void clear() { c.clear(); }
  };

  Reviews upcoming_;
  std::vector<Moment> next_review_;  ///< By person: the one review of theirs that counts.
  std::vector<PersonSlot> due_, turn_;
  std::vector<SceneIndex> loaded_scenes_;
  std::vector<Symbol> unloaded_;
  /// Those whose needs catch up each hour while they are out of sight, and the `changes` of `people` that it is for.
  std::vector<PersonSlot> visitable_;
  std::optional<std::uint64_t> visitable_for_;
};

/// Declares the commands that change people, and those that move players.
void add_commands(const Setup& setup, ScheduleData& data, AgentSync& sync, ReviewQueue& reviews);

}  // namespace tumult::schedule

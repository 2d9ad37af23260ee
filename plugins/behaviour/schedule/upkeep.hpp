// Decides who is reviewed when. Only agents and those in the table of a loaded scene have an appointment; nobody else
// is looked at. Appointments are a cache: a review that nothing called for changes nothing.
#pragma once

#include "stage.hpp"

namespace tumult::schedule {

class Upkeep {
 public:
  Upkeep(Setup& setup, Parts& parts, Stage& stage);

  void start(Call& call);
  void restore();
  void tick(Call& call);

  /// Does whatever is due. A command calls it before it changes anything.
  void refresh(Call& call);
  /// Reviews some people now, and loads or unloads scenes to suit the players. A command calls it last.
  void finish(Call& call, std::span<const Slot> changed = {});

 private:
  using Appointment = std::pair<Moment, Slot>;

  void keep_appointments(Call& call, Cause cause);
  void review_due(Call& call, Cause cause);
  void watch_agents(Call& call, Row begin, Row end);
  void notice_removed_agents();
  void summon_agents();
  void summon_watched();
  void summon_everyone_with_an_agent();

  Parts& parts_;
  Stage& stage_;
  Read<Moment> skipped_;
  Write<Moment> skipped_so_far_;
  Tick rounds_;  ///< The most ticks that it takes to watch every agent once.

  std::priority_queue<Appointment, std::vector<Appointment>, std::greater<>> appointments_;
  std::vector<Moment> appointed_;  ///< By person: the one appointment of theirs that counts.
  std::vector<Slot> due_;
  std::uint64_t agent_changes_ = 0;
};

/// Declares the commands that change people, and those that move players.
void add_commands(const Setup& setup, Parts& parts, Stage& stage, Upkeep& upkeep);

}  // namespace tumult::schedule

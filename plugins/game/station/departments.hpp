// The departments, and how their people find work.
#pragma once

#include "rules.hpp"

namespace tumult::station {

struct Department {
  const char* name;
  const char* title;  ///< What one of its people is called.
  const char* staff;  ///< The default number of them.
  const char* help;

  constexpr Symbol symbol() const { return tumult::symbol(name); }
};

inline constexpr Department security{"security", "Officer", "6", "Fight hostiles and reset hacked airlocks"};
inline constexpr Department medical{"medical", "Medic", "5", "Heal the wounded, the critical first"};
inline constexpr Department engineering{"engineering", "Engineer", "4", "Mend short circuits"};
inline constexpr Department atmospherics{"atmospherics", "Technician", "4", "Put out fires and seal leaks"};
inline constexpr Department science{"science", "Scientist", "4", "Contain anomalies"};
inline constexpr Department kitchen{"kitchen", "Cook", "3", "Make meals and drinks"};
inline constexpr Department janitorial{"janitorial", "Janitor", "2", "Mop up puddles"};
inline constexpr Department civilian{"civilian", "Passenger", "22", "Wander about, and take the places of the dead"};
inline constexpr std::array departments{security, medical, engineering, atmospherics,
                                        science,  kitchen, janitorial,  civilian};

/// Sends people to jobs. Someone who is in a room with a job does it; otherwise they walk to one.
class Dispatcher : Rules {
 public:
  using Rules::Rules;

  /// Frees everyone for this turn's jobs, and lets unused supplies go astray.
  void begin(const Turn& turn);
  /// Has those whom no job has claimed wander.
  void dismiss(const Turn& turn) const;

  /// Offers the rows of a table for which `wanted(row)` holds to a department's free people, and calls
  /// `work(person, row)` for each who is at one. `rooms` holds the room of each row.
  template <class Wanted, class Work>
  void send(const Turn& turn, const Department& department, std::span<const Id> rooms, Wanted wanted, Work work) {
    jobs_.clear();
    for (Row row = 0; row < rooms.size(); ++row) {
      if (wanted(row)) jobs_.push_back(row);
    }
    if (jobs_.empty()) return;
    for (const Assignment& assignment : assign(turn, department, rooms)) work(assignment.person, assignment.job);
  }

  /// The seconds of work that one person does in this turn, using up what supplies there are.
  float effort(const Turn& turn, float& supplies) const;

 private:
  struct Assignment {
    Row person;
    Row job;
  };

  std::span<const Assignment> assign(const Turn& turn, const Department& department, std::span<const Id> rooms);

  float walk_ = seconds("walk", "15s", "Mean time to reach a job in another room");
  float linger_ = seconds("linger", "2min", "Mean time that someone with no job spends in a room");
  float supplied_pace_ = amount("supplied_pace", "5", "Extra seconds of work in each second, while supplies last");
  float supplies_last_ = seconds("supplies_last", "3min", "Mean time until unused supplies go astray");

  // Scratch, filled anew in each turn.
  std::vector<bool> busy_;
  std::vector<Row> jobs_;
  std::vector<Row> job_in_room_;
  std::vector<Assignment> assignments_;
};

}  // namespace tumult::station

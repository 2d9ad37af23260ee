// What a director publishes, and the views of it.
#pragma once

#include "decision.hpp"

namespace tumult::director {

class DirectorRecords {
 public:
  DirectorRecords(const Setup& setup, const DecisionContext& context);
  /// Declares the views, once the events and beats are known.
  void add_views(const Setup& setup) const;

  void measurement(const Call& call, const Decision& decision) const;
  void beat(const Call& call, const Decision& decision) const;
  void decision(const Call& call, const Decision& decision) const;
  void staleness(const Call& call, const Decision& decision) const;
  void silence(const Call& call, const Decision& decision, double seconds) const;
  void suspension(const Call& call, Row director, const std::string& text) const;
  void round(const Call& call, Row director) const;

  /// Why an event is refused, with the condition and its values.
  std::string refusal(const Call& call, const Decision& decision, std::uint32_t event) const;
  /// The members that say how one event stood.
  void write_candidate(const Call& call, Json& out, const Decision& decision, std::uint32_t event) const;

 private:
  void write_goal(Json& out, const Decision& decision) const;
  void write_situation(const Call& call, Json& out, const Decision& decision) const;
  void write_stale(Json& out, const Decision& decision) const;
  std::string describe_goal(const Decision& decision) const;
  /// What the chosen event is expected to do for the goal.
  std::string purpose(const Call& call, const Decision& decision) const;
  /// Why the chosen event won, or why none did.
  std::string explain(const Call& call, const Decision& decision) const;

  const DecisionContext& context_;
  Topic measurement_;
  Topic beat_;
  Topic decision_;
  Topic staleness_;
  Topic silence_;
  Topic suspension_;
  Topic round_;
};

}  // namespace tumult::director

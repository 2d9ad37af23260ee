// What entries depend on besides time, such as rain. Each is worked out once a tick for everyone, and its latest
// changes are kept, since whoever set out when the rain began is still on the road. A condition
// that reads the person is only compiled here: see OwnConditions.
#pragma once

#include <tumult/services/expressions.hpp>
#include <unordered_map>

#include "basics.hpp"

namespace tumult::schedule {

class PlanConditions {
 public:
  explicit PlanConditions(Setup& setup);
  void connect(ContentReader& reader);

  /// A condition's index, or `no_index`. One written in an entry is named by its text.
  std::uint32_t find(Symbol name) const;
  /// The same for an entry's `if`. Until `seal`, a new expression is compiled; afterwards it is a fault.
  std::uint32_t expect(ContentReader& reader, Value typed);
  void seal() { sealed_ = true; }

  /// Makes a row for each, and once the world's first rows all exist, tests them.
  void make_rows(Call& call) const;
  void start(Call& call);
  void restore();
  /// Says whether any has changed; the change is dated `when`. Before a condition forgets a change, it calls
  /// `forgetting` with its index and the moment up to which it will no longer be known.
  bool update(Call& call, Moment when, const std::function<void(std::uint32_t, Moment)>& forgetting);

  bool on_person(std::uint32_t condition) const { return all_[condition].on_person; }
  /// For a condition on the person, it runs over rows of `people`.
  const Program& program(std::uint32_t condition) const { return all_[condition].program; }

  /// In the future, a condition is taken to stay as it is.
  bool holds(std::uint32_t condition, Moment when) const;
  /// Its first change after `when`, or `forever`.
  Moment next_change(std::uint32_t condition, Moment when) const;
  /// Its last change up to `when`, or `long_ago`.
  Moment last_change(std::uint32_t condition, Moment when) const;

 private:
  /// Latest first.
  using Changes = std::array<Moment, 8>;
  struct PlanCondition {
    Symbol name;
    Program program;
    bool on_person = false;
    Row row = no_row;
    bool holds = false;
    Changes changes{};
  };

  std::uint32_t add(ContentReader& reader, std::string_view name, Value source);

  Value typed_;
  bool sealed_ = false;
  std::vector<PlanCondition> all_;
  std::unordered_map<Symbol, std::uint32_t> named_;
  Table table_;
  Write<Symbol> name_;
  Write<bool> holds_;
  Write<Changes> changes_;
};

}  // namespace tumult::schedule

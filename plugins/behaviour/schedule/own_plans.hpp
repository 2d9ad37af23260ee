// Plans that were given by a command. They are not in the content, so their entries are rows.
#pragma once

#include "plans.hpp"

namespace tumult::schedule {

class OwnPlans {
 public:
  OwnPlans(Setup& setup, const Plans& plans, Table people);

  /// A person's own plan, or null. It stays at its address until that person's is replaced.
  const Plan* find(Id person) const;
  void write(Call& call, Id person, Plan plan);
  void erase(Call& call, Id person);
  void restore(Call& call);

 private:
  struct Kept {
    Plan plan;
    std::vector<Id> rows;
  };

  const Plans& plans_;
  std::unordered_map<Id, Kept> kept_;
  Table table_;
  Write<Id> owner_;
  Write<std::uint32_t> rank_;
  Write<std::array<std::int32_t, 2>> window_;
  Write<std::array<std::uint64_t, 6>> days_;
  Write<Symbol> at_, spot_, activity_, condition_;
};

}  // namespace tumult::schedule

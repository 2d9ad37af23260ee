// Keeps the rows that an agent owns, such as what it carries, while its person is out of sight. They stay in their
// table with their ids, and have no owner until the person is an agent again.
#pragma once

#include "basics.hpp"

namespace tumult::schedule {

class Inventories {
 public:
  /// For a child table of agents. One that is not `kept` only gives back what was kept before a patch.
  void add(const Setup& setup, Table table, bool kept) {
    const Write<Id> owner(table.find("owner"));
    const Write<Id> keeper = setup.part().private_column<Id>(table, "kept_for", "The person out of sight whose it is.",
                                                             {.target = "people"});
    setup.spawns(table);
    setup.writes(owner);
    tables_.push_back({owner, keeper, Index<Id>(setup, owner), Index<Id>(setup, keeper), kept});
  }

  void put_away(const Call& call, Id agent, Id person) {
    for (const OwnedTable& each : tables_) {
      if (each.kept) hand_over(call, each, each.by_owner.list(rows_, agent), Id::none, person);
    }
  }
  void give_back(const Call& call, Id agent, Id person) {
    for (const OwnedTable& each : tables_) hand_over(call, each, each.by_keeper.list(rows_, person), agent, Id::none);
  }
  /// For someone whose row is being removed.
  void discard(const Call& call, Id person) {
    for (const OwnedTable& each : tables_) {
      for (const Row row : each.by_keeper.list(rows_, person))
        call.remove(each.owner.table(), each.owner.table().id(row));
    }
  }
  /// Removes what was kept for those whom a patch has removed.
  void discard_unclaimed(const Call& call, Table people) const {
    for (const OwnedTable& each : tables_) {
      const Table table = each.owner.table();
      for (Row row = 0; row < table.rows(); ++row) {
        if (each.keeper[row] != Id::none && people.row(each.keeper[row]) == no_row) call.remove(table, table.id(row));
      }
    }
  }

 private:
  struct OwnedTable {
    Write<Id> owner, keeper;
    Index<Id> by_owner, by_keeper;
    bool kept;
  };

  static void hand_over(const Call& call, const OwnedTable& owned, std::span<const Row> rows, Id owner, Id keeper) {
    for (const Row row : rows) {
      call.touch(owned.owner.raw(), row);
      call.touch(owned.keeper.raw(), row);
      owned.owner[row] = owner;
      owned.keeper[row] = keeper;
    }
  }

  std::vector<OwnedTable> tables_;
  std::vector<Row> rows_;
};

}  // namespace tumult::schedule

// The table `doors`, as walkers use it. Whoever provides the level defines it.
#pragma once

#include <tumult/setup.hpp>

namespace tumult {

struct DoorColumns {
  /// Defines the table. It gives `setup` no access.
  static DoorColumns define(const Setup& setup) {
    const Setup own = setup.part();
    const Table table = own.table("doors", "The doors of the level", {.flags = TUMULT_GUARDED | TUMULT_FIXED});
    own.guarded_column<Symbol>(table, "name", "Its name, or `door X,Y`");
    own.column<bool>(table, "open", "Whether sight and sound pass. A walker opens a closed door");
    own.column<bool>(table, "locked", "Whether it is shut to everyone, whatever `open` says");
    own.column<Tick>(table, "closes_at", "The tick at which it closes behind the last walker; 0 if it stays as it is");
    return DoorColumns(table);
  }

  explicit DoorColumns(Table doors)
      : table(doors),
        name(doors.find("name")),
        open(doors.find("open")),
        locked(doors.find("locked")),
        closes_at(doors.find("closes_at")) {}

  bool is_closed(Row door) const { return locked.read()[door] || !open.read()[door]; }

  Table table;
  Write<Symbol> name;
  Write<bool> open;
  Write<bool> locked;
  Write<Tick> closes_at;
};

}  // namespace tumult

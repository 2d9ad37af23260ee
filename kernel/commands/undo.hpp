// Takes back what a command did before it was refused. Spawned rows cost nothing to note, so they always are; cells are
// copied only if the command asks.
#pragma once

#include "schedule/access.hpp"

namespace tumult::kernel {

class Undo {
 public:
  void before_spawning(TableStore& table);
  void keep_cells(const Access& access);

  /// Says whether there was anything to take back.
  bool take_back();

 private:
  struct Extent {
    TableStore* table;
    Row rows;
    std::uint32_t slots;
  };

  std::vector<Extent> extents_;
  std::vector<std::pair<ColumnStore*, std::string>> cells_;
};

}  // namespace tumult::kernel

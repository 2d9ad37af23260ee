// Takes back what a command did before it was refused. Spawned rows cost nothing to note, so they always are; cells are
// copied only if the command asks.
#pragma once

#include "schedule/access.hpp"

namespace tumult::kernel {

class Undo {
 public:
  void before_spawning(TableStore& table);
  void keep(ColumnStore& column, Row first, Row count);
  /// Keeps every column that may be written, unless it already has.
  void keep_all(const Access& access);

  bool empty() const { return extents_.empty() && cells_.empty(); }
  void clear();
  /// Gives what had to be put back.
  Access take_back();

 private:
  struct Extent {
    TableStore* table;
    Row rows;
    std::uint32_t slots;
  };
  struct Cells {
    ColumnStore* column;
    Row first;
    std::size_t offset;  // In `bytes_`.
    std::size_t length;
  };

  std::vector<Extent> extents_;
  std::vector<Cells> cells_;
  std::string bytes_;
  bool kept_all_ = false;
};

}  // namespace tumult::kernel

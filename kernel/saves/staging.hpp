// Memory that saving and loading reuse. A load fills it, and exchanges it with the world's only once all is well.
#pragma once

#include "storage/table.hpp"

namespace tumult::kernel {

struct StagedColumn {
  bool in_save = false;
  Buffer cells;
};

struct StagedTable {
  bool in_save = false;
  Population population;
  std::map<ColumnStore*, StagedColumn> columns{};
};

struct SaveStaging {
  Buffer saved;
  Buffer lent;  ///< The save that the host was last given.
  std::map<TableStore*, StagedTable> tables{};
};

}  // namespace tumult::kernel

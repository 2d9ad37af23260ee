// The rare part of taking a list, kept apart so that the common part is inlined.
#include "rows.hpp"

namespace tumult::trees {

void RowStack::next_block() {
  top_ += block_rows - top_ % block_rows;
  if (top_ / block_rows == blocks_.size()) blocks_.emplace_back(block_rows);
}

}  // namespace tumult::trees

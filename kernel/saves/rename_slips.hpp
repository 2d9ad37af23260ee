// An entry of `renamed` that is backwards, or whose old name is misspelt, renames nothing. What it was meant to carry
// over would be taken for something that the patch removes.
#pragma once

#include "saves/loading.hpp"

namespace tumult::kernel {

/// Before the tables are staged. It refuses a backwards entry, warns of a misspelt one, and says what to write.
void check_rename_slips(Loading& loading);

}  // namespace tumult::kernel

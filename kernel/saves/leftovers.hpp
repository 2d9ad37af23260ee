// What play made may still name something that a patch has taken away.
#pragma once

#include "saves/matching.hpp"

namespace tumult::kernel {

/// Before the lost rows go. Ids of a row that `renamed` merges into another come to name that other, which thereby
/// takes over what the row owned. The rest are reported.
void follow_lost_rows(Loading& loading, std::span<const TablePatch> tables);

/// After the plugins have been restored. It refuses a save in which one of the content's own columns holds a name that
/// its set has lost, since no rule could deal with that row. Of a plugin's columns it warns.
void check_lost_names(Loading& loading);

}  // namespace tumult::kernel

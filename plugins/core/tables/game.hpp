// What makes tables a game. Each function declares its setting, and compiles it once the columns are all there.
#pragma once

#include <tumult/setup.hpp>

namespace tables {

void add_rules(const tumult::Setup& setup);
void add_commands(const tumult::Setup& setup);

}  // namespace tables

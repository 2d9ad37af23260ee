// Commands for people who write trees. None changes anything.
#pragma once

#include "agents.hpp"

namespace trees {

/// `trees.rehearse`, which tries a tree on one agent with stand-in leaves.
void add_rehearsal(const tumult::Setup& setup, const Library& loaded);
/// `trees.inspect`, and the inspector's panel that shows it.
void add_inspector(const tumult::Setup& setup, const Agents& agents);

}  // namespace trees

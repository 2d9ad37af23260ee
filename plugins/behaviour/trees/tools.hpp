// Commands for people who write trees. None changes anything.
#pragma once

#include "runner.hpp"

namespace tumult::trees {

/// One cell as a JSON value.
void write_cell(const Context& context, const tumult_column* column, Row row, Json& out);

/// `trees.rehearse`, which tries a tree on one agent with stand-in leaves.
void add_rehearsal(const Setup& setup, const TreeDocuments& loaded);
/// `trees.inspect`, and the inspector's panel that shows it.
void add_inspector(const Setup& setup, const TreeRunner& runner);

}  // namespace tumult::trees

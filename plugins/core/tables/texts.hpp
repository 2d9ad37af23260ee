// Puts the values of expressions into texts and into JSON.
#pragma once

#include <tumult/unstable/texts.hpp>

namespace tumult::tables {

/// Offers the service of unstable/texts.h, and the command that lists every text.
void provide_texts(const Setup& setup);

/// The text of a map's key, such as a reason that is mapped to its condition.
Text key_text(const Setup& setup, Value entry, const Vocabulary& names = {});

/// Writes a program's value for a batch of one, and says whether it had one.
bool write_value(const Call& call, const Program& program, const Batch& one, Json& out);

}  // namespace tumult::tables

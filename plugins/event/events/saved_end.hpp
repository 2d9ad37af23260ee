// A save holds each occurrence's `end` as text, so that it can run although a patch has removed its event.
#pragma once

#include "cast.hpp"

namespace tumult::events {

/// Empty if there are no effects. The roles must have been compiled.
std::string end_as_text(Value effects, const Roles& roles);

/// In a restore hook, runs each of those effects that the content can still compile. Says whether that was all.
bool run_saved_end(const Call& call, std::string_view text, Table occurrences, Row row, const Cast& cast);

}  // namespace tumult::events

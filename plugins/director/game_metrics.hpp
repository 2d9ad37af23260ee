// What a recording keeps of the metrics that the game's own plugins measure, so that a replay needs no game.
#pragma once

#include <tumult/kinds/metric.h>

#include <tumult/setup.hpp>

namespace tumult::director {

/// While connecting: records the names, scales and ranges of the game's metrics. With none, it gives those that the
/// recording has, if this is a replay.
std::vector<tumult_chaos> record_game_metrics(const Call& call, std::vector<tumult_chaos> metrics);

/// In a replay, gives the amount that was recorded. Otherwise it records `measured`, and gives that.
double record_game_amount(const Call& call, Id director, Symbol metric, double measured, bool has_game);

}  // namespace tumult::director

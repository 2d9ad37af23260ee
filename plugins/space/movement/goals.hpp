// The named place or the stop of a route that a walk is bound for, which it follows when a patch moves that.
#pragma once

#include <tumult/random.hpp>
#include <tumult/services/navigation.hpp>

#include "walks.hpp"

namespace tumult::movement {

/// Part of an area may be out of reach. If all the points that it tries are, it gives the last.
Vec3 somewhere_in_reach(const Call& call, const Navigation& level, std::uint32_t place, const Vec3& from, Dice draws);

/// None if the level has no such route.
std::span<const Vec3> stops_of(const Navigation& level, Symbol route);

/// After a patch. A walk that is under way turns at once. One that has arrived is only marked as `outdated`, since only
/// a leaf that still waits on it can tell that it should go on.
void follow_goals(const Call& call, const Navigation& level, const Walks& walks);

/// Sends a walk on, under the same ticket, to where its goal is now. It stops if that is gone.
void turn_to_goal(const Call& call, const Navigation& level, const Walks& walks, Row row);

}  // namespace tumult::movement

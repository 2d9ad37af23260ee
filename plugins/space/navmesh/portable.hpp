// Keeps the platform out of what Recast and Detour bake.
//
// They sort with qsort, whose order of ties is up to the C library, in two places: in joining a region's holes to its
// outline, which also reads memory that may not have been set; and in building a tile's tree of boxes. Of their other
// functions that could differ, those that call cosf or take random numbers, we call none.
#pragma once

#include <Recast.h>

#include <span>

namespace tumult::navmesh {

/// Cuts each region that surrounds a hole into parts that do not. False if there would be too many regions.
bool split_regions_with_holes(rcCompactHeightfield& ground);

/// Builds a new tile's tree again from its leaves, as Detour does, but with ties settled by the polygon's number.
void rebuild_box_tree(std::span<unsigned char> tile);

}  // namespace tumult::navmesh

/* The map: a grid of floor, walls and doors, with named places. Valid C99; map.hpp wraps it.
 *
 * A position is three floats in metres, of which the map ignores the third. Cell (i, j) covers x from i to i + 1 and y
 * from j to j + 1, times the cell's size. All that is off the grid is wall. The marks are those of plugin.h. */
#ifndef TUMULT_SERVICES_MAP_H
#define TUMULT_SERVICES_MAP_H

#include <tumult/plugin.h>

#define TUMULT_MAP_SERVICE "tumult.map/1"
#define TUMULT_NO_PLACE UINT32_MAX

/* Bits of a cell. Floor has none, a wall is solid and opaque, and a fence or a window is only solid. */
enum { TUMULT_CELL_SOLID = 1, TUMULT_CELL_OPAQUE = 2, TUMULT_CELL_DOOR = 4 };

/* A named area, point or door. A point or a door is a place of one cell. Never grows. */
typedef struct tumult_map_place {
  const char* name;
  tumult_symbol symbol;
  float centre[3]; /* The middle of its walkable cell nearest to the middle of its bounds. */
  float low[2];    /* Its bounds. */
  float high[2];
  uint32_t cells; /* How many walkable cells it has. */
} tumult_map_place;

/* Positions to visit in turn. Never grows. */
typedef struct tumult_map_route {
  const char* name;
  tumult_symbol symbol;
  const float* stops;
  uint64_t stop_count;
} tumult_map_route;

/* What is drawn. It is content: it never changes. */
typedef struct tumult_map_layout {
  uint32_t size;
  uint32_t width;
  uint32_t height;
  float cell;           /* Metres along a cell's side. */
  const uint8_t* cells; /* Row by row. */
  const tumult_map_place* places;
  const tumult_map_route* routes;
  uint32_t place_count;
  uint32_t route_count;
} tumult_map_layout;

/* The answer to one request for a path. Never grows. */
typedef struct tumult_map_path {
  float length;   /* In metres, between the middles of the two cells; negative if there is no way. */
  uint32_t turns; /* How many cells it turns at, the goal included and the start not. It may exceed `most`. */
} tumult_map_path;

typedef struct tumult_map_service {
  uint32_t size;

  /* [any] */
  const tumult_map_layout* (*layout)(void* self);
  /* [any] The index of the place with that name, or TUMULT_NO_PLACE. */
  uint32_t (*find_place)(void* self, tumult_symbol name);
  /* [any] The middle of a place's walkable cell number `index`, which is below its `cells`. */
  void (*place_cell)(void* self, uint32_t place, uint32_t index, float* position);
  /* [any] Metres from each position to a place: 0 inside it; else to its bounds, and at least half a cell. */
  void (*distance_to)(void* self, uint32_t place, const float* positions, uint64_t count, float* metres);

  /* [call] Whether nothing opaque, nor a closed door, lies between two positions. Walls that touch only at a corner
   * leave no gap. The cells at the two ends do not count, and the answer is the same in both directions. */
  tumult_status (*sight)(void* self, tumult_call* call, const float* from, const float* to, uint64_t count,
                         uint8_t* clear);
  /* [call] The decibels that a sound loses to the walls and doors on the straight line between two positions. */
  tumult_status (*muffling)(void* self, tumult_call* call, const float* from, const float* to, uint64_t count,
                            float* decibels);
  /* [call] How well lit each position is, from 0 to 1. */
  tumult_status (*light)(void* self, tumult_call* call, const float* positions, uint64_t count, float* levels);
  /* [call] Whether each position is on floor, or in a door that is not locked. */
  tumult_status (*walkable)(void* self, tumult_call* call, const float* positions, uint64_t count, uint8_t* answers);
  /* [call] Whether there is a way between two positions. It makes no search, so it is cheap. */
  tumult_status (*connected)(void* self, tumult_call* call, const float* from, const float* to, uint64_t count,
                             uint8_t* answers);
  /* [call] Shortest paths. Request i gets the first `most` cells at which it turns, as x + 65536 * y, from
   * turns[i * most] on. The straight line from anywhere in one to anywhere in the next is clear, and every door on the
   * way is among them. Requests in one call that have the same goal share the work. */
  tumult_status (*paths)(void* self, tumult_call* call, const float* from, const float* to, uint64_t count,
                         uint32_t most, uint32_t* turns, tumult_map_path* answers);
  /* [any] The row in the table `doors` of the door at a cell, or TUMULT_NO_ROW. */
  uint32_t (*door_at)(void* self, uint32_t x, uint32_t y);
} tumult_map_service;

#endif

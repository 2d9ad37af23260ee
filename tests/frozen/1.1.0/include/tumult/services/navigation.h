/* Where agents can walk, see and hear. Valid C99; navigation.hpp wraps it. The marks are those of plugin.h.
 *
 * A world has at most one provider: the plugin `map`, the plugin `navmesh`, or a game's own. It provides the interface
 * while it declares, and lists `navigation` among the plugins that it needs. Only `paths` is required. Each other
 * function may be null, and its comment ends with what is then assumed.
 *
 * A position is three floats in metres. Functions may be called from several threads at once, and the same question
 * in the same state must get the same answer. */
#ifndef TUMULT_SERVICES_NAVIGATION_H
#define TUMULT_SERVICES_NAVIGATION_H

#include <tumult/plugin.h>

#define TUMULT_NAVIGATION "tumult.navigation/1"
/* A game provides the same functions under this id instead. Its level and its answers are then recorded, so that a
 * replay needs no game. They must change nothing in the world, and `door_at` and `door_loss` must be null. */
#define TUMULT_GAME_NAVIGATION "tumult.game_navigation/1"
#define TUMULT_NO_PLACE UINT32_MAX

enum { TUMULT_PLACE_AREA = 0, TUMULT_PLACE_POINT, TUMULT_PLACE_DOOR };

/* An area, a point or a door that has a name. Never grows. */
typedef struct tumult_named_place {
  const char* name;
  uint32_t kind;   /* A TUMULT_PLACE_ value. */
  uint32_t points; /* How many standing points it has, about one `spacing` apart; at least 1. */
  float centre[3]; /* The standing point nearest to its middle. */
  float low[3];    /* Its bounds. */
  float high[3];
} tumult_named_place;

/* Positions to visit in turn. Never grows. */
typedef struct tumult_route {
  const char* name;
  const float* stops;
  uint64_t stop_count;
} tumult_route;

/* What content says of a level. It never changes. */
typedef struct tumult_level {
  uint32_t size;
  uint32_t flat; /* 1 if height plays no part, as on a grid. */
  float spacing; /* Metres between standing points: a grid's cell. */
  float low[3];  /* Its bounds. */
  float high[3];
  const tumult_named_place* places;
  const tumult_route* routes;
  uint32_t place_count;
  uint32_t route_count;
} tumult_level;

/* The answer to one request for a path. Never grows. */
typedef struct tumult_path {
  float length;       /* In metres; negative if there is no way. */
  uint32_t waypoints; /* How many it has, the goal included and the start not. It may exceed `most`. */
  uint64_t links;     /* Bit i is set if the leg to waypoint i leaves the ground, as a jump or a ladder does. */
} tumult_path;

typedef struct tumult_navigation {
  uint32_t size;

  /* [call] The cheapest paths. Request i gets its first `most` waypoints, from waypoints[3 * i * most] on. Each can be
   * walked to in a straight line from the one before, and one lies in each door on the way. */
  tumult_status (*paths)(void* self, tumult_call* call, const float* from, const float* to, uint64_t count,
                         uint32_t most, float* waypoints, tumult_path* answers);
  /* [call] Whether there is a way between two positions. It should be cheap. Null: whether `paths` finds one. */
  tumult_status (*connected)(void* self, tumult_call* call, const float* from, const float* to, uint64_t count,
                             uint8_t* answers);
  /* [call] Whether each position can be walked on now. Null: all can. */
  tumult_status (*walkable)(void* self, tumult_call* call, const float* positions, uint64_t count, uint8_t* answers);
  /* [any] Whether a position has no ground, whatever is locked or not loaded. Null: all have. */
  uint32_t (*solid)(void* self, const float* position);
  /* [call] Moves each position to the nearest footing within `reach` metres, and says whether there was one. With
   * `from`, only footing that can be reached from there counts. Null: each stays where it is. */
  tumult_status (*nearest)(void* self, tumult_call* call, const float* from, float* positions, uint64_t count,
                           float reach, uint8_t* found);
  /* [call] Whether a body of each radius can walk straight between two positions, through no door but one that holds
   * an end, and over no ground that costs more than that at the ends. Null: it can. */
  tumult_status (*straight)(void* self, tumult_call* call, const float* from, const float* to, const float* radii,
                            uint64_t count, uint8_t* answers);
  /* [call] Takes a short step from each position, sliding along walls, and leaves where it ends in `to`. Null: nothing
   * is in the way. */
  tumult_status (*slide)(void* self, tumult_call* call, const float* from, float* to, const float* radii,
                         uint64_t count);
  /* [any] A number that differs whenever the ground does, locks apart, and is the same after a load. Walkers then
   * check their paths. Null: the ground never changes. */
  uint64_t (*revision)(void* self);

  /* [call] Whether nothing opaque, nor a closed door, lies between those who stand at two positions. Null: nothing. */
  tumult_status (*sight)(void* self, tumult_call* call, const float* from, const float* to, uint64_t count,
                         uint8_t* clear);
  /* [call] The decibels that a sound loses on the straight line between two positions. Null: none. */
  tumult_status (*muffling)(void* self, tumult_call* call, const float* from, const float* to, uint64_t count,
                            float* decibels);
  /* [call] How well lit each position is, from 0 to 1. Null: 1. */
  tumult_status (*light)(void* self, tumult_call* call, const float* positions, uint64_t count, float* levels);

  /* [any] Null: a level that is not flat, with a spacing of 1 m and nothing named. */
  const tumult_level* (*level)(void* self);
  /* [any] A place's standing point number `index`, which is below its `points`. Null: its centre. */
  void (*place_point)(void* self, uint32_t place, uint32_t index, float* position);
  /* [any] Metres from each position to a place: 0 inside it, and otherwise to its bounds. Null: it fills its bounds. */
  void (*distance_to)(void* self, uint32_t place, const float* positions, uint64_t count, float* metres);
  /* [any] The smallest area that holds a position, or TUMULT_NO_PLACE. Null: it is found with `distance_to`. */
  uint32_t (*area_at)(void* self, const float* position);

  /* [call] The row of the door that holds a position, or TUMULT_NO_ROW. A provider that has this defines the table
   * `doors`, with the symbol `name`, the bools `open` and `locked`, and the i64 `closes_at`. Null: there are none. */
  uint32_t (*door_at)(void* self, const float* position);
  /* [call] The decibels that a sound loses in passing that row's door. Null: none. */
  float (*door_loss)(void* self, uint32_t door);
} tumult_navigation;

#endif

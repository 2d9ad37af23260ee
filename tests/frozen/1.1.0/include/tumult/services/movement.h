/* Sends agents walking. Valid C99; movement.hpp wraps it. The marks are those of plugin.h.
 *
 * Each walk has a ticket, and a new walk takes the place of the agent's last. A tree ticks its new branch before it
 * halts the old one, so stopping needs the ticket: the old branch's clean-up cannot cancel the new branch's walk.
 * Rows are those of the agents' table; a chunked system passes only its own. */
#ifndef TUMULT_SERVICES_MOVEMENT_H
#define TUMULT_SERVICES_MOVEMENT_H

#include <tumult/plugin.h>

#define TUMULT_MOVEMENT_SERVICE "tumult.movement/1"

enum {
  TUMULT_WALK_STOPPED = 0, /* It was stopped, or another walk took its place. */
  TUMULT_WALK_UNDER_WAY,
  TUMULT_WALK_ARRIVED,
  TUMULT_WALK_NO_WAY
};

/* Never grows. */
typedef struct tumult_walk {
  float to[3];  /* Metres. */
  float within; /* It has arrived once it is this near, with nothing in between. */
  float pace;   /* Multiplies the agent's `speed`. */
} tumult_walk;

typedef struct tumult_movement_service {
  uint32_t size;
  /* [call] Starts walks, which begin in the next act phase, and gives their tickets. A ticket is never 0. */
  tumult_status (*go)(void* self, tumult_call* call, const uint32_t* rows, uint64_t count, const tumult_walk* walks,
                      uint32_t* tickets);
  /* [call] Gives a TUMULT_WALK_ value for each walk. */
  tumult_status (*progress)(void* self, tumult_call* call, const uint32_t* rows, uint64_t count,
                            const uint32_t* tickets, uint8_t* progress);
  /* [call] Stops those of these walks that are still their agent's latest. */
  tumult_status (*stop)(void* self, tumult_call* call, const uint32_t* rows, uint64_t count, const uint32_t* tickets);
} tumult_movement_service;

#endif

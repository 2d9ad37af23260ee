/* The needs of agents. Valid C99; needs.hpp wraps it. The marks are those of plugin.h.
 *
 * A need is a f32 column of the agents' table, from 0 (satisfied) to its limit (desperate). Anyone may write it. */
#ifndef TUMULT_SERVICES_NEEDS_H
#define TUMULT_SERVICES_NEEDS_H

#include <tumult/plugin.h>

#define TUMULT_NEEDS_SERVICE "tumult.needs/1"

/* Never grows. */
typedef struct tumult_need {
  const tumult_column* column; /* It has the need's name. */
  float limit;
  float trigger; /* The level at which it is wanted, before the pressure of all needs lowers that. */
} tumult_need;

typedef struct tumult_needs_service {
  uint32_t size;
  /* [any] The needs by index, in order of priority; null past the last. */
  const tumult_need* (*need_at)(void* self, uint32_t index);
  /* [call] Brings agents' needs forward by some seconds each, spent out of sight. They are taken to have looked after
   * themselves: whenever a need reaches its trigger they meet it at a kind of spot that is open to them and in stock,
   * with its effects. A need that they cannot meet reaches its limit, and its consequences follow. The cost is bounded
   * however long the time. Call it from a serial system or a command if those effects spawn rows. */
  tumult_status (*catch_up)(void* self, tumult_call* call, const uint32_t* rows, uint64_t count, const double* seconds);
  /* Added later. */
  /* [serial] Call it before putting an agent away. If it is using a spot, that use's `on_end` runs now, and `catch_up`
   * will give it the rest of what it has paid for. */
  tumult_status (*leave_sight)(void* self, tumult_call* call, uint32_t row);
} tumult_needs_service;

#endif

/* Named kinds of row, from the plugin `tables`. The command `world.spawn` uses it. Valid C99; see archetypes.hpp. */
#ifndef TUMULT_UNSTABLE_ARCHETYPES_H
#define TUMULT_UNSTABLE_ARCHETYPES_H

#include <tumult/plugin.h>

#define TUMULT_ARCHETYPES "tumult.archetypes/1"

typedef struct tumult_archetypes {
  uint32_t size;
  /* [any] From connect on: the table that an archetype's rows go in, or null if it is unknown. */
  const tumult_table* (*table_of)(void* self, tumult_symbol archetype);
  /* [serial] Appends rows with the archetype's values. Returns the first, or fails the call and gives TUMULT_NO_ROW. */
  uint32_t (*spawn)(void* self, tumult_call* call, tumult_symbol archetype, uint32_t count);
} tumult_archetypes;

#endif

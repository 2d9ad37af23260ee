/* Leans the director's choice among the events and stories that carry `memes`. It may have many providers, whose
 * factors multiply; with none, `memes` is ignored. Provide it while declaring. */
#ifndef TUMULT_SERVICES_LEAN_H
#define TUMULT_SERVICES_LEAN_H

#include <tumult/plugin.h>

#define TUMULT_LEAN_ID "tumult.lean/1"

typedef struct tumult_lean {
  uint32_t size;
  /* [setup] Takes one event's or story's `memes` as typed, reports what is wrong to `scope`, and gives a handle. */
  uint32_t (*compile)(void* self, tumult_scope* scope, const tumult_value* memes);
  /* [serial] Multiplies each weight by a factor of 0 or more: 1 is indifference, and 2 makes a thing twice as likely
   * among equals. `director` is a row of the table `directors`. It must change nothing. */
  tumult_status (*weigh)(void* self, tumult_call* call, tumult_id director, const uint32_t* handles, uint64_t count,
                         double* weights);
} tumult_lean;

#endif

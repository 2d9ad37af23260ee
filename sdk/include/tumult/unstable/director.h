/* What the director tells other plugins: its metrics, and how they are numbered.
 *
 * Directors are the rows of the table `directors`, which has the columns `name`, `mode`, `players`, `round_time`
 * (seconds), `round_began` (a tick), `story`, `beat`, `beat_events` and, under each metric's name, its latest
 * measurement as f64. */
#ifndef TUMULT_UNSTABLE_DIRECTOR_H
#define TUMULT_UNSTABLE_DIRECTOR_H

#include <tumult/kinds/metric.h>

#define TUMULT_DIRECTOR_ID "tumult.director/1"

/* The metrics are known from TUMULT_STAGE_DEFINE on. */

typedef struct tumult_director {
  uint32_t size;
  /* [any] Every metric, in order of name. */
  const tumult_chaos* (*metrics)(void* self, uint32_t* count);
} tumult_director;

#endif

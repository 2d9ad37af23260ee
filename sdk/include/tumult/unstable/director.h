/* What the director tells other plugins: its metrics, and how they are numbered. They are known after
 * TUMULT_STAGE_LINK. director.hpp states the columns of `directors` that others may read. */
#ifndef TUMULT_UNSTABLE_DIRECTOR_H
#define TUMULT_UNSTABLE_DIRECTOR_H

#include <tumult/kinds/metric.h>

#define TUMULT_DIRECTOR_ID "tumult.director/1"

typedef struct tumult_director {
  uint32_t size;
  /* [any] Every metric, in order of name. */
  const tumult_chaos* (*metrics)(void* self, uint32_t* count);
  /* [any] The f64 column of `directors` that events are paid for from, or null if no director has a budget. */
  const tumult_column* credits;
} tumult_director;

#endif

/* What the director tells other plugins: its metrics, and how they are numbered. They are known after
 * TUMULT_STAGE_LINK. director.hpp states the columns of `directors` that others may read. */
#ifndef TUMULT_UNSTABLE_DIRECTOR_H
#define TUMULT_UNSTABLE_DIRECTOR_H

#include <tumult/kinds/metric.h>

#define TUMULT_DIRECTOR_ID "tumult.director/1"

/* An amount of one metric that is worked out from others, and so must be measured after them. */
typedef struct tumult_derived_amount {
  uint32_t metric;
  uint32_t need_count;
  const uint32_t* needs;
  tumult_status (*measure)(void* self, tumult_call* call, tumult_id director, double* amount);
  void* self;
} tumult_derived_amount;

typedef struct tumult_director {
  uint32_t size;
  /* [any] Every metric, in order of name. */
  const tumult_chaos* (*metrics)(void* self, uint32_t* count);
  /* [any] The f64 column of `directors` that events are paid for from, or null if no director has a budget. */
  const tumult_column* credits;
  /* [connect] Adds to what a metric plugin measures, with that plugin's access. Call it before TUMULT_STAGE_FINISH.
   * The struct lasts as long as the world. */
  void (*derive)(void* self, const tumult_derived_amount* amount);
} tumult_director;

#endif

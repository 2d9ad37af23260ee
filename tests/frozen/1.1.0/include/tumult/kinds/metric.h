/* A metric measures chaos for the director. Provide TUMULT_METRIC_ID while declaring, once for each instance. */
#ifndef TUMULT_KINDS_METRIC_H
#define TUMULT_KINDS_METRIC_H

#include <tumult/plugin.h>

#define TUMULT_METRIC_ID "tumult.metric/1"

/* One kind of chaos, such as Mess. What several metrics measure under one name is added up. Never grows. */
typedef struct tumult_chaos {
  const char* name;
  double scale; /* How much of it matters as much as 1 of a scale-1 metric. The scenario may override it. */
  double low;   /* The range that can be measured. Either end may be infinite. */
  double high;
  tumult_place place;
} tumult_chaos;

typedef struct tumult_metric {
  uint32_t size;
  /* [any] What it measures. The list is complete once the provider has declared. */
  const tumult_chaos* (*chaos)(void* self, uint32_t* count);
  /* [serial] Adds to `amounts`, which holds a zero for each of those. `director` is a row of the table `directors`.
   * An amount that is no finite number is a fault, and the metric keeps its last value. */
  tumult_status (*measure)(void* self, tumult_call* call, tumult_id director, double* amounts);
} tumult_metric;

#endif

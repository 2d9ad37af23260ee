/* Queries, from the plugin `queries`: gather candidates, filter, score and pick. See docs/queries.md. Valid C99;
 * queries.hpp wraps it. */
#ifndef TUMULT_UNSTABLE_QUERIES_H
#define TUMULT_UNSTABLE_QUERIES_H

#include <tumult/services/expressions.h>

#define TUMULT_QUERIES "tumult.queries/1"

typedef struct tumult_query {
  uint32_t size;
  const tumult_table* table; /* Whose rows its candidates are; null if they are points. */
} tumult_query;

/* A candidate that was picked. Never grows. */
typedef struct tumult_pick {
  uint32_t seeker;   /* Its position in the batch. */
  float position[3]; /* A point, or a row's `position` if it has one. */
  tumult_id id;      /* Zero for a point. */
  double score;
} tumult_pick;

typedef struct tumult_queries {
  uint32_t size;
  /* [connect] `source` is the name of one of the scenario's queries, or a map that is a query. The seekers are rows of
   * the vocabulary's table, if it has one, and a query that is given as a map may use all its names. Gives `scope` the
   * access that it needs. A mistake is reported and gives null. */
  const tumult_query* (*compile)(void* self, tumult_scope* scope, const tumult_value* source,
                                 const tumult_vocabulary* seekers);
  /* [call] Points to the picks, by seeker and then best first; a seeker may have none. They last until this call next
   * runs the same query. Chunks may call it at once. */
  tumult_status (*run)(void* self, tumult_call* call, const tumult_query* query, const tumult_batch* seekers,
                       const tumult_pick** picks, uint32_t* count);
  /* [call] A sentence on what became of the candidates in this call's latest run of the query, such as "of 16
   * candidates, 16 failed `alive`". It lasts as the picks do. */
  const char* (*explain)(void* self, tumult_call* call, const tumult_query* query);
} tumult_queries;

#endif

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

/* What a plugin can say of a query that content cannot. Any member may be null. */
typedef struct tumult_query_options {
  /* The ID of the tree whose leaf runs it. Agents are then found where they stood in this tick's sense phase. */
  const char* tree;
  /* One more test of a row, in which `self` is that row and `seeker` is the seeker. */
  const tumult_value* where;
  /* The name of the inspector's panel for it. The inspector calls `rehearse`, which runs the query for one seeker and
   * changes nothing, or does not run it if there is nothing to show. */
  const char* shown_as;
  tumult_status (*rehearse)(void* self, tumult_call* call, uint32_t seeker);
  void* self;
} tumult_query_options;

/* A row that the caller puts forward as a candidate, with a number to add to its score. */
typedef struct tumult_offer {
  uint32_t row;
  float score;
} tumult_offer;

typedef struct tumult_query_request {
  const tumult_batch* seekers;
  const tumult_offer* offers; /* If not null, the only rows to consider. */
  uint32_t offer_count;
  uint32_t paced;   /* 1: serve the seekers in order, and stop when the query's `per_tick` is spent. */
  uint32_t* counts; /* If not null, nothing is picked, and each seeker's cell gets how many pass the tests. */
} tumult_query_request;

/* A candidate that was picked. */
typedef struct tumult_pick {
  uint32_t seeker;   /* Its position in the batch. */
  float position[3]; /* A point, or a row's `position` if it has one. */
  tumult_id id;      /* Zero for a point. */
  double score;
} tumult_pick;

typedef struct tumult_query_result {
  /* By seeker and then best first; a seeker may have none. They last until this call next runs the same query. */
  const tumult_pick* picks;
  uint32_t pick_count;
  uint32_t served; /* How many of the seekers: all of them, or at least one if the request was paced. */
} tumult_query_result;

typedef struct tumult_queries {
  uint32_t size;
  /* [connect] `source` is the name of one of the scenario's queries, or a map that is a query. The seekers are rows of
   * the vocabulary's table, if it has one, and a query that is given as a map may use all its names. Gives `scope` the
   * access that it needs. A mistake is reported and gives null. */
  const tumult_query* (*compile)(void* self, tumult_scope* scope, const tumult_value* source,
                                 const tumult_vocabulary* seekers, const tumult_query_options* options);
  /* [call] Chunks may call it at once. */
  tumult_status (*run)(void* self, tumult_call* call, const tumult_query* query, const tumult_query_request* request,
                       tumult_query_result* result);
  /* [call] A sentence on what became of the candidates in this call's latest run of the query, such as "of 16
   * candidates, 16 failed `alive`". It lasts as the picks do. */
  const char* (*explain)(void* self, tumult_call* call, const tumult_query* query);
} tumult_queries;

#endif

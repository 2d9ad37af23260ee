/* Tables keyed by a pair of rows; see docs/tables.md. The plugin `tables` provides each, while it declares, under the
 * table's name, and expressions read and write them as `opinions[a, b].trust`. Valid C99. */
#ifndef TUMULT_UNSTABLE_RELATIONS_H
#define TUMULT_UNSTABLE_RELATIONS_H

#include <tumult/plugin.h>

#define TUMULT_RELATION "tumult.relation/1"

/* A pair has at most one row, which the index on these two id columns finds. A pair with no row reads as each column's
 * initial value. Writing to it spawns its row, unless either of the pair is gone. */
typedef struct tumult_relation {
  uint32_t size;
  const tumult_column* from;
  const tumult_column* to;
} tumult_relation;

#endif

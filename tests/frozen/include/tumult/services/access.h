/* What a scope has declared, from the kernel: for working out whether a system may be chunked. Valid C99; see
 * access.hpp. */
#ifndef TUMULT_SERVICES_ACCESS_H
#define TUMULT_SERVICES_ACCESS_H

#include <tumult/plugin.h>

#define TUMULT_ACCESS "tumult.access/1"

typedef struct tumult_access {
  uint32_t size;
  /* [setup] Visits once each column that `scope` so far uses or inherits: with TUMULT_WRITE, only those it writes. */
  void (*each_column)(tumult_scope* scope, uint32_t access, void (*visit)(void* self, const tumult_column* column),
                      void* self);
} tumult_access;

#endif

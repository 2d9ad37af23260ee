/* From the kernel, for a system in which rows take turns and each must see what the last did. Valid C99; see
 * removals.hpp. */
#ifndef TUMULT_SERVICES_REMOVALS_H
#define TUMULT_SERVICES_REMOVALS_H

#include <tumult/plugin.h>

#define TUMULT_REMOVALS "tumult.removals/1"

typedef struct tumult_removals {
  uint32_t size;
  /* [serial system] Carries out the removals that this call has asked for so far. Row numbers may change. */
  tumult_status (*remove_now)(tumult_call* call);
} tumult_removals;

#endif

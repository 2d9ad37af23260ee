/* An event plugin is what an event does, for when data cannot say it. Provide TUMULT_EVENT_ID while declaring, under
 * the name that events give as their `plugin`.
 *
 * An occurrence is a row of the table `occurrences`, from its warning to its end. Give it rows of its own by defining a
 * table whose owner is "occurrences". */
#ifndef TUMULT_KINDS_EVENT_H
#define TUMULT_KINDS_EVENT_H

#include <tumult/plugin.h>

#define TUMULT_EVENT_ID "tumult.event/1"

typedef struct tumult_occurrence {
  uint32_t size;
  tumult_id id;
  tumult_id director;
  tumult_symbol event;
  double magnitude; /* The event's `size`; 1 unless the content says otherwise. */
  double age;       /* Seconds since it started. */
} tumult_occurrence;

/* All but `create` may be null. */
typedef struct tumult_event {
  uint32_t size;
  /* [setup] Makes an instance for one event. `scope` holds that event's settings, and gathers its access. */
  tumult_status (*create)(void* self, tumult_call* call, tumult_scope* scope, void** instance);
  /* [serial] Clears `possible` if it cannot start now. It must change nothing. */
  tumult_status (*can_start)(void* instance, tumult_call* call, uint32_t* possible);
  /* [serial] Clears `started` if it could not after all. The cooldown then comes back, and `end` is not called. */
  tumult_status (*start)(void* instance, tumult_call* call, const tumult_occurrence* occurrence, uint32_t* started);
  /* [serial] Each tick of its duration. Clears `going` to end it early. */
  tumult_status (*tick)(void* instance, tumult_call* call, const tumult_occurrence* occurrence, uint32_t* going);
  /* [serial] Once for each that started, before its rows are removed. */
  tumult_status (*end)(void* instance, tumult_call* call, const tumult_occurrence* occurrence);
} tumult_event;

#endif

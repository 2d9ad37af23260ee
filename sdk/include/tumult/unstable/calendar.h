/* The calendar's settings, for plugins that need them before the world starts. Valid C99. The date and time are the
 * columns of the global table `calendar`, which calendar.hpp describes. */
#ifndef TUMULT_UNSTABLE_CALENDAR_H
#define TUMULT_UNSTABLE_CALENDAR_H

#include <tumult/plugin.h>

#define TUMULT_CALENDAR_SERVICE "tumult.calendar/1"

/* It is content: it never changes. */
typedef struct tumult_calendar_service {
  uint32_t size;
  int64_t start; /* When the world starts, in calendar seconds since 1970. */
  double rate;   /* Calendar seconds per second of the world; 0 if it stands still. */
} tumult_calendar_service;

#endif

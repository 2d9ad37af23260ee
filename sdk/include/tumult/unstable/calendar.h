/* The calendar, for other plugins. Valid C99. calendar.hpp gives its dates, dates.hpp reads and writes them as text,
 * and game_clock.hpp puts timers on it. */
#ifndef TUMULT_UNSTABLE_CALENDAR_H
#define TUMULT_UNSTABLE_CALENDAR_H

#include <tumult/plugin.h>

#define TUMULT_CALENDAR_SERVICE "tumult.calendar/1"

/* Some days of one month, in every year. Never grows. */
typedef struct tumult_festival {
  const char* name;
  uint32_t month; /* These count from 1. */
  uint32_t first;
  uint32_t last;
} tumult_festival;

/* It is content: it never changes. The calendar declares before other plugins, so they find it at any time. */
typedef struct tumult_calendar_service {
  uint32_t size;
  int64_t start; /* When the world starts, in calendar seconds. */
  double rate;   /* Calendar seconds per second of the world; 0 if it stands still. */
  /* Added later. */
  const char* const* month_names;
  const uint32_t* month_days; /* Null in the Gregorian calendar. */
  const char* const* weekday_names;
  const tumult_festival* festivals;
  uint32_t month_count;
  uint32_t weekday_count;
  uint32_t festival_count;
  uint32_t weekend; /* A bit for each of its days. */
  /* Calendar seconds, as i64. Timers are due for the time after `previous` and up to `now`. */
  const tumult_column* now;
  const tumult_column* previous;
  const tumult_column* skipped;
  tumult_scope* skip_scope; /* That of `calendar.skip`. Have it inherit the access of each skip listener. */
  /* [skip listener] Makes the calendar read a moment of the present slice. Show the slice's end again before returning.
   */
  tumult_status (*show)(void* self, tumult_call* call, int64_t moment);
  void* self;
} tumult_calendar_service;

#define TUMULT_SKIP_LISTENER "tumult.skip_listener/1"

/* Something that lives through skipped time. A skip goes in slices, and after each it calls every listener, by stage
 * and then by name, as if from a serial system. */
typedef struct tumult_skip_listener {
  uint32_t size;
  uint32_t stage;
  /* `seconds` is how long the slice would have taken on the world's clock. */
  tumult_status (*pass)(void* self, tumult_call* call, double seconds);
} tumult_skip_listener;

#endif

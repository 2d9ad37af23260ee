/* A story plugin tells the director what to aim for. Provide TUMULT_STORY_ID while declaring.
 *
 * The director asks every provider: the stock one, named "story", first, then the rest by name. A later one's goal for
 * a metric replaces an earlier one's, and an event must be allowed by the present beat of each. */
#ifndef TUMULT_KINDS_STORY_H
#define TUMULT_KINDS_STORY_H

#include <tumult/plugin.h>

#define TUMULT_STORY_ID "tumult.story/1"

/* Metrics are numbered as in unstable/director.h. */
typedef struct tumult_situation {
  uint32_t size;
  tumult_id director; /* A row of `directors`. Keep a story's state in columns added to that table. */
  double round_time;  /* Seconds. */
  double players;
  const double* measured;
  double horizon; /* How many seconds ahead the director would like to know. */
} tumult_situation;

/* A goal for one metric: anything from `low` to `high` will do. Either may be infinite. Never grows. */
typedef struct tumult_aim {
  uint32_t metric;
  double low;
  double high;
} tumult_aim;

/* A level of a metric at which a beat ends early. Never grows. */
typedef struct tumult_exit {
  uint32_t metric;
  uint32_t above; /* 1: the beat ends once this metric is above it. 0: once this and all like it are below theirs. */
  double level;
} tumult_exit;

enum {
  TUMULT_BEAT_RECOVERY = 1, /* Nothing harmful may be sent. */
  TUMULT_BEAT_QUIET = 2     /* Nothing at all may be sent. */
};

typedef struct tumult_beat {
  uint32_t size;
  uint32_t flags;
  tumult_symbol story;
  tumult_symbol name;
  uint64_t serial; /* Tells a beat from the one before it, if that had the same name. */
  double seconds;  /* How long it is expected to last, from now or from the end of the beat before. */
  const tumult_aim* aims;
  const tumult_symbol* allow; /* If there are any, an event needs one of these tags. */
  const tumult_symbol* forbid;
  uint32_t aim_count;
  uint32_t allow_count;
  uint32_t forbid_count;
  tumult_place place;
  /* Added later. */
  const tumult_exit* exits; /* For a planner to foresee. The story itself still ends the beat. */
  uint64_t exit_count;
  double at_least; /* How many of its `seconds` pass before an exit may be taken. */
} tumult_beat;

/* Takes one beat, and copies it. */
typedef struct tumult_outline {
  void (*add)(void* self, const tumult_beat* beat);
  void* self;
} tumult_outline;

/* All but `outline` may be null. */
typedef struct tumult_story {
  uint32_t size;
  /* [serial] Adds the present beat, then those expected after it; or none, to say nothing. It must change nothing. */
  tumult_status (*outline)(void* self, tumult_call* call, const tumult_situation* now, const tumult_outline* out);
  /* [serial] Moves the story on. Called after each measurement, before `outline`. */
  tumult_status (*advance)(void* self, tumult_call* call, const tumult_situation* now);
  /* [serial] A new round begins for this director. */
  tumult_status (*restart)(void* self, tumult_call* call, tumult_id director);
  /* [setup] Adds every beat that it might tell, for `tumult check`. An end of a goal that varies is NaN. */
  tumult_status (*repertoire)(void* self, tumult_call* call, const tumult_outline* out);
  /* [any] The names that a director's `mode` may have, by index; null past the last. */
  const char* (*mode)(void* self, uint32_t index);
} tumult_story;

#endif

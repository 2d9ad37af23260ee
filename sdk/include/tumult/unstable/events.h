/* The events that a director chooses among, from the plugin `events`. Times are ticks since the world's start. */
#ifndef TUMULT_UNSTABLE_EVENTS_H
#define TUMULT_UNSTABLE_EVENTS_H

#include <tumult/plugin.h>

#define TUMULT_EVENTS_ID "tumult.events/1"

#define TUMULT_NEVER (INT64_MAX / 4)
#define TUMULT_LONG_AGO (-TUMULT_NEVER)

/* What the designer wrote. Never grows. */
typedef struct tumult_event_entry {
  tumult_symbol name;
  tumult_place place;
  const tumult_value* chaos; /* A map from metrics' names to numbers. */
  const tumult_value* tags;  /* A list of texts. */
  const tumult_value* memes;
  double weight;
  int64_t warning; /* This and the next are means. */
  int64_t duration;
  int64_t spacing;   /* The least time between two of its starts. */
  double cost;       /* In credits. This and the next are for each unit of size. */
  double living;     /* How many it adds to the living. */
  double min_size;   /* The least to which it may be cut down; 0 if it may not be. */
  double usual_size; /* As far as content says; 1 if it does not. */
  uint32_t follows;  /* 1 if it is another event's follow-up. */
} tumult_event_entry;

/* Why an event may not be chosen; gates.hpp lists them. Never grows. */
typedef struct tumult_refusal {
  const char* reason; /* One word, for programs. */
  const char* text;
  uint32_t essential; /* 1 if the event's effects may rely on this gate, and 0 if it only paces a round. */
} tumult_refusal;

/* How one event stands with one director, now. Never grows. */
typedef struct tumult_event_gate {
  const tumult_refusal* shut; /* Why it may not be chosen, or null if it may. */
  int64_t opens;              /* When time alone will open it, or TUMULT_NEVER. */
  int64_t last;               /* Its latest start in this round, or TUMULT_LONG_AGO. */
  int64_t skipped;            /* The ticks that the calendar has skipped since then, or in the round. */
  int64_t awaited;            /* When its next follow-up is due, or TUMULT_NEVER. */
  double magnitude;           /* The size that it would have. */
  uint32_t count;             /* Occurrences in this round. */
  uint32_t left;              /* How many more it may have. */
} tumult_event_gate;

/* An occurrence that has started, or will when its warning is over. Never grows. */
typedef struct tumult_event_start {
  uint32_t event;
  int64_t tick;
  int64_t skipped; /* The ticks that the calendar has skipped since it started. */
  double magnitude;
} tumult_event_start;

/* An occurrence that is yet to start. */
typedef struct tumult_coming_event {
  tumult_id director;
  uint32_t event;
  double magnitude;
} tumult_coming_event;

typedef struct tumult_events {
  uint32_t size;
  /* [any] Every event, in order of name. */
  const tumult_event_entry* (*entries)(void* self, uint32_t* count);
  /* [serial] Fills a gate for each event. It changes nothing. Unless `with_casts` is 1, it runs no query, and takes
   * every role to be one that can be filled. */
  tumult_status (*gates)(void* self, tumult_call* call, tumult_id director, uint32_t with_casts,
                         tumult_event_gate* gates);
  /* [serial] This round's latest starts, oldest first, without those that failed or were vetoed. It changes nothing,
   * and the list lasts until it is next asked for. */
  tumult_status (*recent)(void* self, tumult_call* call, tumult_id director, const tumult_event_start** starts,
                          uint32_t* count);
  /* [serial] Sets an event going, whatever its gates say, and takes its price from the credits. With no warning it
   * starts at once, so that the next director to choose sees what it did. Rows that were to be removed may go. */
  tumult_status (*launch)(void* self, tumult_call* call, tumult_id director, uint32_t event, double size, double price);
  /* [serial] A refusal from `gates`, with its condition and the values in it. The text lasts until the next call. */
  tumult_status (*explain)(void* self, tumult_call* call, tumult_id director, uint32_t event, const tumult_refusal* why,
                           const char** text);
  /* [serial] Calls off the event's occurrences that are yet to start, but for those that were forced. */
  tumult_status (*call_off)(void* self, tumult_call* call, tumult_id director, uint32_t event,
                            const tumult_refusal* why);
  /* [serial] Ends the director's occurrences and forgets its history. */
  tumult_status (*restart)(void* self, tumult_call* call, tumult_id director);
  /* [serial] One director's, or with 0, every director's. It changes nothing, and the list lasts until it is next asked
   * for. */
  tumult_status (*coming)(void* self, tumult_call* call, tumult_id director, const tumult_coming_event** events,
                          uint32_t* count);
} tumult_events;

#endif

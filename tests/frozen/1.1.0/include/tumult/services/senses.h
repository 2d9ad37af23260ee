/* What agents believe, from the plugin `senses`. Valid C99; senses.hpp wraps it. The marks are those of plugin.h. */
#ifndef TUMULT_SERVICES_SENSES_H
#define TUMULT_SERVICES_SENSES_H

#include <tumult/plugin.h>

#define TUMULT_SENSES_SERVICE "tumult.senses/1"

/* How an agent came by a belief. */
enum { TUMULT_SEEN = 1, TUMULT_HEARD = 2, TUMULT_IN_SIGHT = 4 };
/* Added later. It was one of its squad who saw or heard it. */
enum { TUMULT_TOLD = 16 };

/* Something that an agent has noticed and not yet forgotten. Never grows. */
typedef struct tumult_belief {
  tumult_symbol kind; /* A sight or a stimulus. */
  uint64_t key;       /* Tells apart one agent's beliefs of one kind. */
  tumult_id who;      /* The agent that was seen, or nobody. */
  int64_t sensed;     /* The tick when what it says was last true. */
  int64_t news;       /* The tick when it was last news: a first sight, or the latest happening. */
  float at[3];        /* The truth was within `radius` metres of this. */
  float radius;
  float strength; /* 1 for what is novel, and less for what the agent is used to. */
  float
      amount; /* What the stimulus carried, such as the size of a bribe; for a sight, how aware the agent was of it. */
  uint32_t how;
  uint32_t agent; /* Whose it is: an index into the rows that were asked for. */
} tumult_belief;

typedef struct tumult_senses_service {
  uint32_t size;
  /* [any] The agents. */
  const tumult_table* (*table)(void* self);
  /* [any] The names of the sights and stimuli, by index; null past the last. */
  const char* (*kind_at)(void* self, uint32_t index);
  /* [call] These agents' beliefs of these kinds, agent by agent. They last until this thread's next `recall`. */
  tumult_status (*recall)(void* self, tumult_call* call, const uint32_t* rows, uint64_t count,
                          const tumult_symbol* kinds, uint64_t kind_count, const tumult_belief** beliefs,
                          uint64_t* belief_count);
} tumult_senses_service;

#endif

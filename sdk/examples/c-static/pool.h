/* A small pool of threads, as a stand-in for a game's own job system. */
#ifndef POOL_H
#define POOL_H

#include <pthread.h>
#include <tumult/host.h>

enum { pool_threads = 3 };

typedef struct pool {
  pthread_t threads[pool_threads];
  uint32_t thread_count;
  pthread_mutex_t lock;
  pthread_cond_t changed;
  /* The piece of work in hand. */
  tumult_task task;
  void* context;
  uint32_t unclaimed;
  uint32_t unfinished;
  int stopping;
  uint64_t tasks_run;
} pool;

void pool_start(pool* self);
void pool_stop(pool* self);

/* The pool as a world's job system. */
tumult_jobs pool_jobs(pool* self);

#endif

#include "pool.h"

/* Does one item if there is one, or else waits for a change. The caller holds the lock. */
static void work_or_wait(pool* self) {
  if (self->unclaimed == 0) {
    pthread_cond_wait(&self->changed, &self->lock);
    return;
  }
  const uint32_t item = --self->unclaimed;
  pthread_mutex_unlock(&self->lock);
  self->task(item, item + 1, self->context);
  pthread_mutex_lock(&self->lock);
  ++self->tasks_run;
  if (--self->unfinished == 0) pthread_cond_broadcast(&self->changed);
}

static void* run_thread(void* argument) {
  pool* self = argument;
  pthread_mutex_lock(&self->lock);
  while (!self->stopping) work_or_wait(self);
  pthread_mutex_unlock(&self->lock);
  return NULL;
}

static void* enqueue(void* argument, tumult_task task, uint32_t count, void* context) {
  pool* self = argument;
  pthread_mutex_lock(&self->lock);
  self->task = task;
  self->context = context;
  self->unclaimed = self->unfinished = count;
  pthread_cond_broadcast(&self->changed);
  pthread_mutex_unlock(&self->lock);
  return self;
}

/* The thread that waits lends a hand. */
static void finish(void* argument, void* handle) {
  pool* self = argument;
  (void)handle;
  pthread_mutex_lock(&self->lock);
  while (self->unfinished != 0) work_or_wait(self);
  pthread_mutex_unlock(&self->lock);
}

void pool_start(pool* self) {
  *self = (pool){.thread_count = 0};
  pthread_mutex_init(&self->lock, NULL);
  pthread_cond_init(&self->changed, NULL);
  while (self->thread_count < pool_threads &&
         pthread_create(&self->threads[self->thread_count], NULL, run_thread, self) == 0) {
    ++self->thread_count;
  }
}

void pool_stop(pool* self) {
  pthread_mutex_lock(&self->lock);
  self->stopping = 1;
  pthread_cond_broadcast(&self->changed);
  pthread_mutex_unlock(&self->lock);
  for (uint32_t index = 0; index < self->thread_count; ++index) pthread_join(self->threads[index], NULL);
  pthread_cond_destroy(&self->changed);
  pthread_mutex_destroy(&self->lock);
}

tumult_jobs pool_jobs(pool* self) {
  return (tumult_jobs){.size = sizeof(tumult_jobs),
                       .workers = self->thread_count + 1,
                       .self = self,
                       .enqueue = enqueue,
                       .finish = finish};
}

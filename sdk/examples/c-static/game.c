/* A game that is one program. Tumult is linked into it, reads content from its archive, takes memory from its
 * allocator, runs on its threads, and loads a plugin of its own. Run it as: c_static content.tar
 *
 * It ends with the hash that `tumult run content/game.yaml` gives, when that can find the plugin `headcount`. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <tumult/plugin.h>

#include "archive.h"
#include "pool.h"

enum { frames_a_second = 60, frames = 30 * frames_a_second };

/* The game's allocator, which keeps the AI within a budget. */
typedef struct budget {
  pthread_mutex_t lock;
  uint64_t limit;
  uint64_t used;
} budget;

/* malloc's own pointer is kept just before the aligned block. */
static void* allocate(void* argument, uint64_t bytes, uint64_t alignment) {
  budget* self = argument;
  pthread_mutex_lock(&self->lock);
  char* block = bytes <= self->limit - self->used ? malloc(sizeof block + alignment + bytes) : NULL;
  if (block != NULL) self->used += bytes;
  pthread_mutex_unlock(&self->lock);
  if (block == NULL) return NULL;
  char* memory = block + sizeof block + (alignment - (uintptr_t)(block + sizeof block) % alignment);
  memcpy(memory - sizeof block, &block, sizeof block);
  return memory;
}

static void release(void* argument, void* memory, uint64_t bytes) {
  budget* self = argument;
  char* block = NULL;
  memcpy(&block, (char*)memory - sizeof block, sizeof block);
  free(block);
  pthread_mutex_lock(&self->lock);
  self->used -= bytes;
  pthread_mutex_unlock(&self->lock);
}

static tumult_status play(tumult_world* world) {
  tumult_status status = tumult_subscribe(world, "event.start");
  for (int frame = 0; frame < frames && status == TUMULT_OK; ++frame) {
    status = tumult_advance(world, 1.0 / frames_a_second);
    for (const tumult_value* record; (record = tumult_poll_value(world)) != NULL;) {
      printf("%s at %s s\n", tumult_member(record, "event")->text, tumult_member(record, "time")->text);
    }
  }
  const tumult_value* hash = NULL;
  if (status == TUMULT_OK) status = tumult_command_value(world, "state.hash", NULL, &hash);
  if (status == TUMULT_OK) printf("hash: %s\nbytes in use: %" PRIu64 "\n", hash->text, tumult_bytes_in_use(world));
  return status;
}

int main(int count, char** words) {
  archive content = {0};
  if (!archive_open(&content, count > 1 ? words[1] : "content.tar")) {
    fputs("cannot read the archive\n", stderr);
    return 1;
  }
  pool threads;
  pool_start(&threads);
  static budget memory = {PTHREAD_MUTEX_INITIALIZER, 16U << 20U, 0};

  const tumult_files files = archive_files(&content);
  const tumult_jobs jobs = pool_jobs(&threads);
  const tumult_allocator allocator = {sizeof allocator, &memory, allocate, release};
  /* From c-plugin/headcount.c, which is compiled into this program as it stands. */
  const tumult_plugin* own_plugin = tumult_plugin_entry();
  const tumult_options options = {.size = sizeof options,
                                  .scenario = "/game.yaml",
                                  .plugins = &own_plugin,
                                  .plugin_count = 1,
                                  .files = &files,
                                  .allocator = &allocator,
                                  .jobs = &jobs};

  tumult_world* world = NULL;
  tumult_status status = tumult_create(&options, &world);
  if (status == TUMULT_OK) status = play(world);
  if (status != TUMULT_OK) fprintf(stderr, "%s\n", tumult_error());
  printf("bytes given: %" PRIu64 "\n", memory.used);
  tumult_destroy(world);
  pool_stop(&threads);
  archive_close(&content);
  printf("bytes never returned: %" PRIu64 "\ntasks run: %" PRIu64 "\n", memory.used, threads.tasks_run);
  return status;
}

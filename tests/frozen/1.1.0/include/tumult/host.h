/* The C API for a game or a tool. Valid C99. It never prints, exits, throws or installs a signal handler, and its
 * results depend on neither the host's locale nor its floating-point mode.
 *
 * Use a world from one thread at a time; separate worlds are independent. Texts are UTF-8. A text or buffer that a
 * function hands out lasts until the next call of that function on that world. Inside one of a world's own callbacks,
 * a call that would run, change, save or end that world is refused.
 *
 * A null world is refused, and so is any other null that a function does not say it takes; bytes may be null if their
 * length is 0. A function that has no status then gives null or 0, unless it says otherwise, and sets tumult_error. */
#ifndef TUMULT_HOST_H
#define TUMULT_HOST_H

#include <string.h>
#include <tumult/types.h>

#if defined(TUMULT_STATIC)
#define TUMULT_API TUMULT_EXTERN
#elif defined(_WIN32) && !defined(TUMULT_BUILDING_KERNEL)
#define TUMULT_API TUMULT_EXTERN __declspec(dllimport)
#else
#define TUMULT_API TUMULT_EXTERN TUMULT_EXPORT
#endif

typedef struct tumult_world tumult_world;
struct tumult_plugin;

/* A status that only tumult_commit gives: it took effect, but some cells were not valid and have been reset. */
enum { TUMULT_REPAIRED = 3 };

/* Flags of tumult_options. */
enum {
  TUMULT_CHECK_ACCESS = 1,  /* Fail a system that touches what it did not declare. Runs on one thread. */
  TUMULT_EAGER_THREADS = 2, /* Use the threads even for work too small to gain from them, so as to test it. */
  TUMULT_PROFILE = 4,       /* Time each system, for the command `profile`. */
  TUMULT_FRESH_PLUGINS = 8, /* Load plugins from private copies, so that a rebuilt one takes effect. */
  TUMULT_STOP_ON_FAULT = 16 /* Fail the run at content's first fault, in place of a `fault` record. */
};

/* A flag of tumult_files: they stand for files on the disk, as a snapshot or an editor's unsaved buffers do. Paths are
 * then those of the disk, with links followed, and plugins may keep caches there. */
enum { TUMULT_FILES_MIRROR_DISK = 1 };

/* Where content comes from, in place of the disk, which is then left alone. A path has forward slashes and no "." or
 * "..". It begins with "/", or with "tumult:" for what content asks of the shipped files. These are called on the
 * thread that calls into the world, until the world and its forks have ended. */
typedef struct tumult_files {
  uint32_t size;
  void* self;
  /* Gives a file's bytes, which need last only until the next call, or null if there is no such file. */
  const void* (*read)(void* self, const char* path, uint64_t* length);
  /* Calls `found` with the path of each file under a folder, at any depth. */
  void (*list)(void* self, const char* folder, void (*found)(void* list, const char* path), void* list);
  uint64_t flags;
} tumult_files;

/* Where the tables' memory comes from, in place of the heap. With more than one thread, these may be called on several
 * at once. They are called until the world and its forks have ended. */
typedef struct tumult_allocator {
  uint32_t size;
  void* self;
  /* `alignment` is a power of two, and at most 64. Returning null fails the call that needed the memory. */
  void* (*allocate)(void* self, uint64_t bytes, uint64_t alignment);
  /* `bytes` is what was asked for. */
  void (*release)(void* self, void* memory, uint64_t bytes);
} tumult_allocator;

/* Does the items from `begin` up to `end` of one piece of work. Any thread may call it. */
typedef void (*tumult_task)(uint32_t begin, uint32_t end, void* context);

/* The game's job system, in place of threads of our own. Both are called on the thread that steps the world. */
typedef struct tumult_jobs {
  uint32_t size;
  uint32_t workers; /* How many threads can run tasks at once, counting the one that steps the world if it helps. */
  void* self;
  /* Arranges for `task` to be called for each of `count` items once, in any ranges, on any threads. `count` is at most
   * `workers`, and no item waits for another. Returns a handle for `finish`, or null if the work is already done. */
  void* (*enqueue)(void* self, tumult_task task, uint32_t count, void* context);
  /* Returns once every one of those calls has. */
  void (*finish)(void* self, void* handle);
} tumult_jobs;

/* Zero it, set `size`, and then set what you need. */
typedef struct tumult_options {
  uint32_t size;
  uint32_t flags;
  /* A file, or a shipped scenario's name. With `text`, only the name for errors and the base of relative paths. */
  const char* scenario;
  const char* text;
  const char* const* settings; /* Each is "dotted.path=YAML", laid over the scenario. */
  const char* const* plugin_folders;
  uint32_t setting_count;
  uint32_t plugin_folder_count;
  uint32_t threads; /* 0 and 1 start no thread. */
  /* Added later. */
  /* The game's own plugins, which are loaded whether or not the scenario names them. They must outlast the world. */
  const struct tumult_plugin* const* plugins;
  uint64_t plugin_count;
  void* host; /* What they find in tumult_scope. */
  /* The host's own resources. Each may be null, and each struct is copied. */
  const tumult_files* files;
  const tumult_allocator* allocator;
  const tumult_jobs* jobs; /* With this, `threads` is ignored. */
} tumult_options;

/* Why the last call on this thread did not return TUMULT_OK. Faults in content take a line each. */
TUMULT_API const char* tumult_error(void);

/* The release, such as "1.0.0". */
TUMULT_API const char* tumult_version(void);

/* The folder of the shipped configs, scenarios and templates. */
TUMULT_API const char* tumult_data_folder(void);

/* Loads a scenario and starts its world. */
TUMULT_API tumult_status tumult_create(const tumult_options* options, tumult_world** world);

/* Makes an independent world with the same content and state. It has no listeners. */
TUMULT_API tumult_status tumult_fork(tumult_world* world, tumult_world** copy);

/* Reads the content again, and goes on from the present state as if a save of it had been loaded: see docs/saves.md.
 * Null `options` stand for those that the world has. Subscriptions, unpolled records and listening go on, and a
 * `state.load` record says what changed. All that the world has handed out ends here, so find the clock, tables and
 * columns again. `previous`, unless null, receives the world as it was, with those, and the caller destroys it.
 * A refused reload leaves everything as it was. A world that is being recorded refuses. */
TUMULT_API tumult_status tumult_reload(tumult_world* world, const tumult_options* options, tumult_world** previous);

/* Ends a world. Null is allowed. */
TUMULT_API void tumult_destroy(tumult_world* world);

/* What loading found doubtful but not wrong, a line each. It is empty for a null world. */
TUMULT_API const char* tumult_warnings(tumult_world* world);

/* The world's time, kept up to date in place. */
TUMULT_API const tumult_clock* tumult_get_clock(tumult_world* world);

/* The bytes that the world's tables now hold, with their indexes and the buffers for saving and loading them. This is
 * exactly what it has taken from any tumult_allocator. */
TUMULT_API uint64_t tumult_bytes_in_use(tumult_world* world);

/* Runs whole ticks. After TUMULT_FAILED the world holds half a tick, and only a load or destroying it is allowed. */
TUMULT_API tumult_status tumult_step(tumult_world* world, uint64_t ticks);

/* Runs the ticks that fit in a frame's time, and carries the rest over to the next call. */
TUMULT_API tumult_status tumult_advance(tumult_world* world, double seconds);

/* Why the scenario ended by its own rules, or null while it has not. Time stands still once it has. A null
 * world counts as ended. */
TUMULT_API const char* tumult_ended(tumult_world* world);

/* Runs a command. `params` is a JSON object or null. `result`, unless null, receives JSON. */
TUMULT_API tumult_status tumult_command(tumult_world* world, const char* method, const char* params,
                                        const char** result);

/* The same, with the result as values. */
TUMULT_API tumult_status tumult_command_value(tumult_world* world, const char* method, const char* params,
                                              const tumult_value** result);

/* Answers a JSON-RPC 2.0 request, whatever its bytes. The answer to a notification is empty, and the answer
 * to a null is an error. */
TUMULT_API const char* tumult_request(tumult_world* world, const char* request, uint64_t length);

/* From now on, keeps the records whose topic begins with `prefix` until they are polled. */
TUMULT_API tumult_status tumult_subscribe(tumult_world* world, const char* prefix);

/* Takes the oldest kept record, as JSON, or returns null. Past 64 MB unpolled, new records are dropped, and a
 * `records.dropped` record gives their count. */
TUMULT_API const char* tumult_poll(tumult_world* world);

/* The same as a map of values, whose first two items are "time" and "topic". There is nothing to parse or to free. */
TUMULT_API const tumult_value* tumult_poll_value(tumult_world* world);

/* The item of a map that has this key, or null. Either may be null. */
static inline const tumult_value* tumult_member(const tumult_value* map, const char* key) {
  for (uint32_t index = 0; map && key && index < map->count; ++index) {
    if (strcmp(map->items[index].key, key) == 0) return &map->items[index];
  }
  return NULL;
}

/* A table or a column to read in place, or null with the reason in tumult_error. */
TUMULT_API const tumult_table* tumult_find_table(tumult_world* world, const char* table);
TUMULT_API const tumult_column* tumult_find_column(tumult_world* world, const char* table, const char* column);

/* Call this after writing a column in place, so that caches and recordings learn of it. If a cell holds what its type
 * does not allow, such as NaN, what it held before is lost. So that cell takes the column's initial value, the others
 * stand, and the status is TUMULT_REPAIRED. tumult_error names the first such row. */
TUMULT_API tumult_status tumult_commit(tumult_world* world, const tumult_column* column);

/* Turn a text into the symbol that a column holds, and back. The text is empty for a null world. */
TUMULT_API tumult_symbol tumult_intern(tumult_world* world, const char* text);
TUMULT_API const char* tumult_text_of(tumult_world* world, tumult_symbol symbol);

/* Save all state to memory, and load it. A refused load leaves the world as it was. */
TUMULT_API tumult_status tumult_save(tumult_world* world, const void** bytes, uint64_t* length);
/* Saves into the caller's buffer. If that is too small it is refused, and `length` says how much is needed. So a null
 * buffer of no capacity asks for the length. */
TUMULT_API tumult_status tumult_save_into(tumult_world* world, void* buffer, uint64_t capacity, uint64_t* length);
TUMULT_API tumult_status tumult_load(tumult_world* world, const void* bytes, uint64_t length);

/* The same through a compressed file. An older file at `path` stays whole until the new one is. */
TUMULT_API tumult_status tumult_save_file(tumult_world* world, const char* path);
TUMULT_API tumult_status tumult_load_file(tumult_world* world, const char* path);

/* Writes any other file as safely: beside `path`, then synced and renamed. */
TUMULT_API tumult_status tumult_replace_file(const char* path, const void* bytes, uint64_t length);

/* Describes every plugin that `options` can find, as a JSON list that lasts until this thread's next such call. */
TUMULT_API tumult_status tumult_list_plugins(const tumult_options* options, const char** json);

/* Parses JSON, for a host with no parser of its own. Returns null, with the reason in tumult_error, if it is bad. */
TUMULT_API const tumult_value* tumult_parse_json(const char* json, uint64_t length);
/* Null is allowed. */
TUMULT_API void tumult_free_json(const tumult_value* value);

/* Reads a duration as content writes it, such as "1h30min". */
TUMULT_API tumult_status tumult_parse_duration(const char* text, int64_t* microseconds);

#endif

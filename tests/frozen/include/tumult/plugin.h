/* The ABI between the kernel and a plugin. Valid C99. Most authors use plugin.hpp, which wraps it.
 *
 * A world's life: declare -> connect -> seal -> start -> (ticks, commands, restore)* -> destroy.
 * Each function below is marked with when it is legal:
 *   [setup]   during declare or connect, on the thread that builds the world;
 *   [serial]  in a serial system, a command, start or restore;
 *   [call]    in any callback that is given a tumult_call, on that callback's thread;
 *   [any]     at any time, on any thread.
 * The kernel copies every string and struct that it is given, except interfaces. What it returns lasts as long as the
 * world, unless said otherwise. No exception may cross in either direction. */
#ifndef TUMULT_PLUGIN_H
#define TUMULT_PLUGIN_H

#include <tumult/types.h>

struct tumult_kernel;

/* Who is declaring. A scope has settings, and gathers the access that its systems and commands will have. */
typedef struct tumult_scope {
  uint32_t size;
  uint32_t listing; /* 1 when the plugin is only being described: it has no content, and errors are ignored. */
  const struct tumult_kernel* kernel;
  const tumult_clock* clock;
  const tumult_value* config; /* As typed, unchecked. Read it through `setting`. */
} tumult_scope;

/* One run of a callback. It lasts until the callback returns. */
typedef struct tumult_call {
  uint32_t size;
  uint32_t worker; /* Below clock->workers, and unique among the calls now running: an index for scratch memory. */
  const struct tumult_kernel* kernel;
  const tumult_clock* clock;
  tumult_scope* scope;        /* The scope that registered the callback. */
  const tumult_value* params; /* A command's checked parameters. */
  uint32_t begin;             /* A system's rows of its table: one chunk, or all of them if it is serial. */
  uint32_t end;
} tumult_call;

/* A callback that fails calls `fail` with the reason, and returns something other than TUMULT_OK. */
typedef struct tumult_callback {
  tumult_status (*run)(void* self, tumult_call* call);
  void* self;
} tumult_callback;

/* Declares a setting, a parameter or a part of a record. Checking, help and the JSON Schema all come from it.
 *
 *   type := "list of " type | "map of " type | simple [" or " type]
 *   simple := "any" | "bool" | "text" | "expression" | "path" | "object" | "one of a|b|c" | "name of SET"
 *           | ("number" | "integer" | "duration") [" LOW..HIGH", either end optional, durations in seconds]
 *
 * "object" is a map with the keys in `fields`. A path is made absolute, from the file that names it. An expression is
 * any scalar, kept as text. "name of" checks a command's parameter against `add_name`. Never grows. */
typedef struct tumult_field {
  const char* name;
  const char* type;
  const char* help;
  const char* fallback; /* The default, as YAML. Empty: it may be left out, and is then null. Null: it is required. */
  const struct tumult_field* fields;
  uint64_t field_count;
} tumult_field;

typedef struct tumult_table_spec {
  uint32_t size;
  uint32_t flags;
  const char* name;
  const char* help;
  const char* owner; /* The table whose rows own these, or null. */
  tumult_place place;
} tumult_table_spec;

typedef struct tumult_column_spec {
  uint32_t size;
  uint32_t type;
  uint32_t lanes; /* When only using a column, 0 accepts any number. */
  uint32_t flags;
  const char* table;
  const char* name;
  const char* help;
  const char* target;       /* For ids: the table that they point into, or null. */
  double initial;           /* What each lane of a new row holds. */
  const char* initial_text; /* The same for a symbol, or null. */
  tumult_place place;
} tumult_column_spec;

/* Access. For a table, TUMULT_READ is to look at its rows and ids, and TUMULT_WRITE is to spawn and remove. */
enum { TUMULT_READ = 1, TUMULT_WRITE = 2 };

/* Systems run by phase, then by `after`, then by name. Those that share nothing written may run at once. */
enum {
  TUMULT_PHASE_BEGIN = 0,
  TUMULT_PHASE_SENSE,
  TUMULT_PHASE_DECIDE,
  TUMULT_PHASE_ACT,
  TUMULT_PHASE_RESOLVE,
  TUMULT_PHASE_MEASURE,
  TUMULT_PHASE_END
};

typedef struct tumult_system_spec {
  uint32_t size;
  uint32_t phase;
  const char* name;
  const char* after; /* Names of systems in the same phase, separated by spaces; absent ones are ignored. Or null. */
  const char* table; /* The table that call->begin and call->end refer to. Null for a serial system with none. */
  /* Rows per call; 0 makes the system serial. Chunks may run at once, so a chunked system writes only its own rows,
   * and never reads at other rows a column that it writes. It may send and remove, but not spawn. */
  uint32_t chunk;
  uint32_t period; /* It runs in ticks that are a multiple of this; 0 is as 1. */
  tumult_callback callback;
} tumult_system_spec;

typedef struct tumult_command_spec {
  uint32_t size;
  uint32_t changes_state; /* A command may refuse only before it writes, or after `checkpoint`. */
  const char* name;
  const char* help;
  const tumult_field* params;
  uint64_t param_count;
  tumult_callback callback; /* It may read any column, and write those that its scope declares. */
} tumult_command_spec;

typedef struct tumult_topic {
  uint32_t size;
  uint32_t listening; /* Build a record only while this is set. It must never affect state. */
  const char* name;
} tumult_topic;

/* A function table that one plugin offers to others. The provider keeps both pointers valid. */
typedef struct tumult_interface {
  uint32_t size;
  const char* name; /* Tells providers of the same interface apart. */
  const void* functions;
  void* self;
  tumult_scope* scope; /* Inherit it to have the access that the functions need. */
} tumult_interface;

enum {
  TUMULT_ON_CONNECT = 0, /* Every plugin has declared. Find interfaces, compile content, add what it needs. */
  TUMULT_ON_START,       /* The world is sealed and new. Make the first rows. Has all access. */
  /* State was replaced by a save's, perhaps of older content. Drop caches and fit the state to the content; with
   * unchanged content, change nothing. Tables that the save lacks are as at the start. Has all access. */
  TUMULT_ON_RESTORE
};

enum { TUMULT_ERROR = 0, TUMULT_WARNING };

typedef struct tumult_kernel {
  uint32_t size;

  /* [setup] A scope with no access yet. It reads settings from `config`, or shares its parent's if that is null. */
  tumult_scope* (*open_scope)(tumult_scope* parent, const tumult_value* config);
  /* [setup] Gives `scope` all the access that `from` has, now or later. */
  void (*inherit)(tumult_scope* scope, tumult_scope* from);
  /* [setup] Has `destroy(object)` called when the world ends, latest first. */
  void (*own)(tumult_scope* scope, void* object, void (*destroy)(void* object));
  /* [setup] Adds a TUMULT_ON_ hook. Hooks run by `order`, then as added; a plugin declares after those it needs. */
  void (*on)(tumult_scope* scope, uint32_t stage, int32_t order, tumult_callback callback);

  /* [setup] Declares a setting and returns it checked, with defaults filled in. An empty name takes the whole config.
   * What is wrong is reported and comes back as its default or null. Keys that nobody declares are errors. */
  const tumult_value* (*setting)(tumult_scope* scope, const tumult_field* field);
  /* [setup] Checks any other value in the same way. In a command too; the result then lasts for that command. */
  const tumult_value* (*check)(tumult_scope* scope, const tumult_value* value, const tumult_field* field);
  /* [setup] Reports a fault in content; loading goes on, to find the rest. In a command, an error refuses it. */
  void (*report)(tumult_scope* scope, uint32_t severity, tumult_place place, const char* message);
  /* [setup] As `report`, for a `name` that is no known `what`; it suggests the nearest. */
  void (*report_unknown)(tumult_scope* scope, tumult_place place, const char* what, const char* name,
                         const char* const* known, uint64_t known_count);
  /* [setup] These take a path as a text value, and report a failure at its place and return a null value. Files read
   * this way count toward the content's hash and are watched. A file's text is UTF-8 with no byte-order mark. */
  const tumult_value* (*read_text)(tumult_scope* scope, const tumult_value* path);
  const tumult_value* (*read_yaml)(tumult_scope* scope, const tumult_value* path);
  /* [setup] The sorted paths of the files under a folder that end in `suffix`, in any letter case. */
  const tumult_value* (*list_folder)(tumult_scope* scope, const tumult_value* path, const char* suffix);

  /* [setup] Define a table or a column. Several plugins may define the same one, if they agree on its shape; a
   * later non-zero `initial` wins. A child table gets the column `owner`, and a queue gets `sender`. */
  const tumult_table* (*define_table)(tumult_scope* scope, const tumult_table_spec* spec);
  const tumult_column* (*define_column)(tumult_scope* scope, const tumult_column_spec* spec);
  /* [setup] Declare access to what someone defines, now or later. Sealing reports what is missing or differs. */
  const tumult_table* (*use_table)(tumult_scope* scope, const char* name, uint32_t access, tumult_place place);
  const tumult_column* (*use_column)(tumult_scope* scope, const tumult_column_spec* spec, uint32_t access);
  /* [setup] Declares access to memory outside the tables, such as a cache, so that systems take turns with it. */
  void (*use_resource)(tumult_scope* scope, const char* name, uint32_t access);
  /* [any] The tables defined so far, by index; null past the last. */
  const tumult_table* (*table_at)(tumult_scope* scope, uint32_t index);

  /* [setup] */
  void (*add_system)(tumult_scope* scope, const tumult_system_spec* spec);
  void (*add_command)(tumult_scope* scope, const tumult_command_spec* spec);
  const tumult_topic* (*add_topic)(tumult_scope* scope, const tumult_field* record);
  /* [setup] A number by which a run is judged. The callback gives it with `reply`, and may read any column. */
  void (*add_outcome)(tumult_scope* scope, const char* name, const char* help, tumult_callback callback);
  /* [setup] Something for a monitor to draw, as a JSON object; see docs/views.md. */
  void (*add_view)(tumult_scope* scope, const char* json);
  /* [setup] Adds a name to the set that the type "name of SET" accepts. */
  void (*add_name)(tumult_scope* scope, const char* set, const char* name);
  /* [setup] Has a command that content will send checked at sealing. Texts that begin with "=" pass as any type. */
  void (*expect_command)(tumult_scope* scope, const tumult_value* method, const tumult_value* params);
  /* [setup] Offers an interface under an id of the form "name/revision". */
  void (*provide)(tumult_scope* scope, const char* id, const char* name, const void* functions, void* self);
  /* [any] The providers so far, by index, in order of name; null past the last. All have declared by connect. */
  const tumult_interface* (*find)(tumult_scope* scope, const char* id, uint32_t index);

  /* [any] Keeps a text so that its symbol can be shown and saved. A collision is an error. */
  tumult_symbol (*intern)(tumult_scope* scope, const char* text, uint64_t length);
  /* [any] A symbol's text; empty if it was never interned. */
  const char* (*text_of)(tumult_scope* scope, tumult_symbol symbol);
  /* [any] Four random words for each entity: Philox of the seed, the stream, the tick, the entity and `draw`. */
  void (*random)(tumult_scope* scope, tumult_symbol stream, uint32_t draw, const tumult_id* entities, uint64_t count,
                 uint32_t* words);

  /* [serial] Appends rows at once and returns the first, or fails the call and returns TUMULT_NO_ROW. Row numbers
   * stay; the table's cell pointers may move. */
  uint32_t (*spawn)(tumult_call* call, const tumult_table* table, uint32_t count);
  /* [call] Removes rows, and those they own, when the system or command ends. Ids that are gone are ignored. */
  tumult_status (*remove)(tumult_call* call, const tumult_table* table, const tumult_id* ids, uint64_t count);
  /* [call] Sends `count` messages; cells[i] holds `count` rows for columns[i], and other columns take their initial
   * value. They arrive at the end of the tick or command, by sender and then as sent. It needs no declared access. */
  tumult_status (*send)(tumult_call* call, const tumult_table* queue, const tumult_id* senders, uint64_t count,
                        const tumult_column* const* columns, const void* const* cells, uint64_t column_count);
  /* [call] Publishes a record. `members` is the inside of a JSON object, to follow "time" and "topic". */
  void (*emit)(tumult_call* call, const tumult_topic* topic, const char* members, uint64_t length);
  /* [call] Queues a command to run at the end of the tick or command. A refusal becomes a `command.refused` record. */
  void (*queue_command)(tumult_call* call, const char* method, const char* params_json);
  /* [call] Ends the scenario once this tick or command is done. */
  void (*end_run)(tumult_call* call, const char* reason);
  /* [call] Gives a command's or an outcome's result, as JSON. */
  void (*reply)(tumult_call* call, const char* json, uint64_t length);
  /* [call] Gives the reason for a failure. The first reason is kept. */
  void (*fail)(tumult_call* call, const char* message);
  /* [call] In a command, copies the columns that it may write, and puts them back and runs the restore hooks if it
   * then refuses. Rows that a refused command spawned are always taken back. Elsewhere this does nothing. */
  tumult_status (*checkpoint)(tumult_call* call);
} tumult_kernel;

typedef struct tumult_plugin {
  uint32_t size;
  uint32_t abi_version; /* TUMULT_ABI_VERSION */
  const char* id;       /* The key that loads it, and its file's name without the ending. */
  const char* help;
  const char* needs; /* Ids of the plugins to load before it, separated by spaces. */
  /* Called once for each world, with call->scope as the plugin's own scope. Keep no mutable globals. */
  tumult_status (*declare)(tumult_call* call);
} tumult_plugin;

/* The one function that a plugin exports. It returns a constant. */
TUMULT_EXTERN TUMULT_EXPORT const tumult_plugin* tumult_plugin_entry(void);

#endif

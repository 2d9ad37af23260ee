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
  /* Added later. */
  void* host; /* The `host` of tumult_options, for a game's own plugins. */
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
 *           | "row of TABLE"
 *           | ("number" | "integer" | "duration" | "calendar duration")
 *             [" LOW..HIGH", either end optional, durations in seconds]
 *
 * "object" is a map with the keys in `fields`. A path is made absolute, from the file that names it. An expression is
 * any scalar, kept as text. "name of" checks a command's parameter against `add_name`. "row of" takes a command's
 * parameter as an id or as a text in the table's column `name`, and gives the living row's id. Never grows. */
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
  /* Added later. */
  const char* names; /* For symbols: the set that they come from, or null. See `expect_name`. */
  const char* unit;  /* These three are as in tumult_column. Content's numbers are checked against them. */
  double low;
  double high;
} tumult_column_spec;

/* Access, from which the kernel works out what may run in parallel. A system's own rows are those of its call. */
enum {
  TUMULT_READ = 1,     /* A column at any row; a table's rows and ids. */
  TUMULT_WRITE = 2,    /* A column at its own rows, or at any with TUMULT_READ; to spawn and remove a table's rows. */
  TUMULT_READ_OWN = 4, /* A column at its own rows. */
  TUMULT_REMOVE = 8    /* To remove a table's rows. */
};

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
  /* Rows per call; 0 makes the system serial. Chunks run at once if the system's access allows it (see `why_serial`),
   * and otherwise one after another. A chunk may send and remove, but not spawn. */
  uint32_t chunk;
  uint32_t period; /* It runs in ticks that are a multiple of this; 0 is as 1. */
  tumult_callback callback;
  /* Added later. */
  uint32_t whole_if_serial; /* 1: if its chunks cannot run at once, it is a serial system. */
  uint32_t largest_chunk;   /* If not 0, its chunks double in size, up to this, while the table still fills six. */
  tumult_place place;       /* Where content gave `after`, if it did: each name in it must then be a system. */
} tumult_system_spec;

/* As `changes_state`: the command lets time pass, and so is treated as a serial system. Once it has spawned, removed
 * or touched anything, a failure stops the run. */
enum { TUMULT_RUNS_WORLD = 2 };

typedef struct tumult_command_spec {
  uint32_t size;
  uint32_t changes_state; /* A command may refuse only before it writes, or see `touch`. */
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
  /* State was replaced by a save's, or a refused command was taken back. Drop caches, and bring what is running into
   * line with the content (see `load`); with unchanged content, change nothing. A warning becomes a line of the load's
   * report, and an error refuses the load. Has all access. */
  TUMULT_ON_RESTORE
};

/* The stages of each kind of hook, in order. Within a stage, a plugin's hooks run after those of the plugins it needs.
 */
enum {
  /* TUMULT_ON_CONNECT */
  TUMULT_STAGE_LINK = -200,   /* Find others' interfaces, and define the columns that depend on them. */
  TUMULT_STAGE_DEFINE = -100, /* Compile the content that makes columns of its own, such as trees' variables. */
  TUMULT_STAGE_CONNECT = 0,   /* The usual stage: the shipped plugins' columns all exist. */
  TUMULT_STAGE_COMPILE = 100, /* Every plugin's columns exist. Compile the content that may name any of them. */
  TUMULT_STAGE_FINISH = 200,  /* All content is compiled. Add the systems that depend on what it asked for. */
  /* TUMULT_ON_START */
  TUMULT_STAGE_START = 0,      /* The usual stage: make your own first rows. */
  TUMULT_STAGE_POPULATE = 100, /* The scenario's rows are made, and may name those. */
  TUMULT_STAGE_DERIVE = 200,   /* The first rows all exist. Work out what follows from them. */
  TUMULT_STAGE_VERIFY = 300,   /* Check the result, and change nothing. */
  /* TUMULT_ON_RESTORE */
  TUMULT_STAGE_RESTORE = 0,  /* The usual stage: see to your own state. */
  TUMULT_STAGE_REBUILD = 100 /* Others' state is sound. See to what depends on it. */
};

/* What a restore hook may want to know of the load. The kernel has already made the tables follow a patch: see
 * docs/saves.md. */
typedef struct tumult_load_info {
  uint32_t size;
  uint32_t patched; /* 1 if the save may have been made with other content. */
  /* The renames that this save needs, each from its name there to its name now: a map with the maps "names", "tables"
   * and "columns", as in a scenario's `renamed`. Symbol columns have had theirs; a name kept in another form has not.
   */
  const tumult_value* renamed;
  const tumult_column* const* new_columns; /* Those that the save lacks. */
  uint64_t new_column_count;
} tumult_load_info;

/* Finds a table's rows by the cells of up to three symbol or id columns. */
typedef struct tumult_index tumult_index;

enum { TUMULT_ERROR = 0, TUMULT_WARNING };

typedef struct tumult_kernel {
  uint32_t size;

  /* [setup] A scope with no access yet. It reads settings from `config`, or shares its parent's if that is null. */
  tumult_scope* (*open_scope)(tumult_scope* parent, const tumult_value* config);
  /* [setup] Gives `scope` all the access that `from` has, now or later. */
  void (*inherit)(tumult_scope* scope, tumult_scope* from);
  /* [setup] Has `destroy(object)` called when the world ends, latest first. */
  void (*own)(tumult_scope* scope, void* object, void (*destroy)(void* object));
  /* [setup] Adds a TUMULT_ON_ hook, at one of its TUMULT_STAGE_ stages. */
  void (*on)(tumult_scope* scope, uint32_t hook, int32_t stage, tumult_callback callback);

  /* [setup] Declares a setting and returns it checked, with defaults filled in. An empty name takes the whole config.
   * What is wrong is reported and comes back as its default or null. Keys that nobody declares are errors. */
  const tumult_value* (*setting)(tumult_scope* scope, const tumult_field* field);
  /* [setup] Checks any other value in the same way. In a command too; the result then lasts for that command. */
  const tumult_value* (*check)(tumult_scope* scope, const tumult_value* value, const tumult_field* field);
  /* [setup] Reports a fault in content; loading goes on, to find the rest. In a command, an error refuses it. */
  void (*report)(tumult_scope* scope, uint32_t severity, tumult_place place, const char* message);
  /* [setup] As `report`, for a `name` that is no known `what`; it suggests the nearest. With a null
   * `known`, `what` is a set of names. */
  void (*report_unknown)(tumult_scope* scope, tumult_place place, const char* what, const char* name,
                         const char* const* known, uint64_t known_count);
  /* [setup] These take a path as a text value, and report a failure at its place and return a null value. Files read
   * this way count toward the content's hash and are watched. A file's text is UTF-8 with no byte-order mark. */
  const tumult_value* (*read_text)(tumult_scope* scope, const tumult_value* path);
  const tumult_value* (*read_yaml)(tumult_scope* scope, const tumult_value* path);
  /* [setup] The sorted paths of the files under a folder that end in `suffix`, in any letter case. */
  const tumult_value* (*list_folder)(tumult_scope* scope, const tumult_value* path, const char* suffix);

  /* [setup] Define a table or a column, and declare TUMULT_READ_OWN. Each has one owner: a second plugin's definition
   * is an error. A child table gets the column `owner`, and a queue gets `sender`. */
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
  /* [any] A symbol's text; empty if it was never interned. One that was interned in a system or a command lasts only
   * while a cell holds it. */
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
  /* [call] Gives the reason for a failure. The first is kept, and one that begins with ", " is added to it. */
  void (*fail)(tumult_call* call, const char* message);
  /* [call] In a command, copies the columns that it may write, and puts them back and runs the restore hooks if it
   * then refuses. Rows that a refused command spawned are always taken back. Elsewhere this does nothing. */
  tumult_status (*checkpoint)(tumult_call* call);
  /* Added later. */

  /* [setup] As `inherit`, for calling `from`'s functions on rows that are not a system's own. */
  void (*inherit_any_row)(tumult_scope* scope, tumult_scope* from);
  /* [setup] Null if a system over `table` with the scope's access so far could run its chunks at once, or else why not:
   * it spawns, writes another table, or writes a column that it also touches at other rows. */
  const char* (*why_serial)(tumult_scope* scope, const tumult_table* table);
  /* [serial system] Carries out the removals that this call has asked for so far. Row numbers may change. */
  tumult_status (*remove_now)(tumult_call* call);
  /* [call] Says that these rows of a column are about to be written; with a null `rows`, the `count` from `first`. A
   * command that then refuses has them put back, at a cost that depends on their number alone. An index sees them as
   * they are when it is next asked. */
  tumult_status (*touch)(tumult_call* call, const tumult_column* column, const uint32_t* rows, uint32_t first,
                         uint32_t count);
  /* [call] Reports that content went wrong for one row, which may be zero, and that the caller is skipping that step.
   * The world goes on, with a `fault` record, unless the host has asked it to stop. In a command it is a refusal. */
  tumult_status (*fault)(tumult_call* call, tumult_place place, const tumult_table* table, tumult_id row,
                         const char* text);

  /* [setup] The index on these columns of one table, and TUMULT_READ of them. In a command, any index at all. It sees
   * what earlier calls wrote, and new rows as they are when it is next asked; to rewrite a key and then ask, `touch`
   * it. Rows whose first key is zero are not found. */
  const tumult_index* (*use_index)(tumult_scope* scope, const tumult_column* const* keys, uint32_t key_count);
  /* [call] The first row, or TUMULT_NO_ROW, for each of `count` keys. A key is one value for each of the columns. */
  void (*find_rows)(const tumult_index* index, const uint64_t* keys, uint64_t count, uint32_t* rows);
  /* [call] How many rows have the key. If they fit in `capacity`, they are written to `rows` in rising order. */
  uint32_t (*list_rows)(const tumult_index* index, const uint64_t* key, uint32_t* rows, uint32_t capacity);
  /* [serial] The row that an id or a name stands for. If there is none it reports that, and gives TUMULT_NO_ROW. */
  uint32_t (*row_given)(tumult_scope* scope, const tumult_table* table, const tumult_value* value);
  /* [setup] Converts a value to one row's cell, as `world.write` does, or reports why not. Also [serial], where an id
   * may be given by its row's name. */
  tumult_status (*parse_cell)(tumult_scope* scope, const tumult_column* column, const tumult_value* value, void* cell);

  /* [setup] Declares a set of names, which `add_name` fills. It is open if play can add to it. */
  void (*declare_set)(tumult_scope* scope, const char* set, uint32_t open);
  /* [setup] Has a text that content gives checked against a set, once the world has started; also legal in a start
   * hook. A stranger to a closed set is an error, and a near miss in an open one a warning. A table's name is the set
   * of its rows' names, which is closed if the table is TUMULT_FIXED. So is "TABLE.COLUMN" of that column's cells. A
   * set that nobody declares or fills is open. */
  void (*expect_name)(tumult_scope* scope, const char* set, const char* name, tumult_place place);

  /* [setup] The columns by which a table's first rows are known when content is patched. By default it is `name`. */
  void (*set_key)(tumult_scope* scope, const tumult_column* const* columns, uint32_t count);
  /* [setup] Says what content puts in `column` for a row made in play whose symbol column `kind` holds `name`, so that
   * the cell can follow a patch. A null `cell` says that a formula works it out. Also legal in a start hook. If a
   * row has templates by two such columns, those by the column that was named later win. */
  void (*add_template)(tumult_scope* scope, const tumult_column* kind, tumult_symbol name, const tumult_column* column,
                       const void* cell);
  /* [start hook] Says that these rows' cells were drawn at random, so that a patch does not draw them again. */
  void (*mark_random)(tumult_call* call, const tumult_column* column, uint32_t first, uint32_t count);
  /* [restore hook] */
  const tumult_load_info* (*load)(tumult_call* call);
  /* [setup] A column of save format 1 that the plugin no longer has, a disposable one that has gone, or a private one,
   * by its whole name, that a later save has with another type or lanes. Those and its cells are that save's while its
   * restore hooks run; at any other time `readable` is null. With a null `table`, `name` is a table that the plugin no
   * longer has: a load drops it. */
  const tumult_column* (*former_column)(tumult_scope* scope, const tumult_table* table, const char* name);

  /* [setup] The path of keys that leads to a scalar in the scenario or in another YAML file, as a symbol, or zero. It
   * leaves out positions in lists, so it stays the same when other content is added or moved. */
  tumult_symbol (*path_of)(tumult_scope* scope, const tumult_value* value);
  /* [call] Has `game` fill `answer`, and keeps its bytes in any recording. A replay has no game: `game.run` is then
   * null, and the recorded bytes are given. With neither, it returns TUMULT_REFUSED and does not fail the call.
   * A `question` of 0 files the answer by the order of asking. Any other is a hash of what is asked, for answers that
   * change nothing: a replay may then ask more or less often. A null `call` is the one that is running on this thread.
   * Also legal in [setup]. */
  tumult_status (*ask_game)(tumult_call* call, uint64_t question, tumult_callback game, void* answer, uint64_t length);

  /* [setup] As `read_text`, for a file that is not text. A failure gives null. */
  const void* (*read_bytes)(tumult_scope* scope, const tumult_value* path, uint64_t* length);
  /* [setup] Reads a scalar's text as YAML. Every node, and every error, has the scalar's place. */
  const tumult_value* (*parse_yaml)(tumult_scope* scope, const tumult_value* text);
  /* [any] As `random`, for a tick of the caller's choice. */
  void (*random_at)(tumult_scope* scope, int64_t tick, tumult_symbol stream, uint32_t draw, const tumult_id* entities,
                    uint64_t count, uint32_t* words);
  /* [call] Whether the call's access lets it write the column. */
  uint32_t (*may_write)(tumult_call* call, const tumult_column* column);
  /* [setup] Has `callback` run as a serial system just before rows of the table are removed, by a patch too, once for
   * each, with that row as call->begin. It has the scope's access, and may not remove rows of that table. */
  void (*on_remove)(tumult_scope* scope, const tumult_table* table, tumult_callback callback);
  /* [setup] Says that `copy` keeps rows of `original` aside. Its columns follow the renames and the templates of those
   * that have their names there. */
  void (*mirror)(tumult_scope* scope, const tumult_table* copy, const tumult_table* original);
  /* [setup] Sets clock->game_rate, by which durations in game time are read. See TUMULT_DECLARES_FIRST. */
  void (*set_game_rate)(tumult_scope* scope, double rate);
  /* [setup] A folder, in UTF-8, for files that only save time. It is empty if the system names none, and null if the
   * host supplies the files: then leave the disk alone. */
  const char* (*cache_folder)(tumult_scope* scope);
  /* [restore hook] Runs `body`, in which content that a save holds can be compiled for use within the hook: values may
   * be parsed and checked, and declarations are passed over. An error fails only the body, and becomes a note on the
   * load. */
  tumult_status (*compile_late)(tumult_call* call, tumult_callback body);
  /* [setup] The whole scenario as typed, with its includes and settings merged. */
  const tumult_value* (*scenario)(tumult_scope* scope);
  /* [setup] Says which lane, 1 or 2, is left out where two numbers are given for a column of three. It is 2 at first.
   */
  void (*set_height_lane)(tumult_scope* scope, uint32_t lane);
} tumult_kernel;

/* A plugin's flag: it declares before those that lack it, as it bears on how their settings are read. */
enum { TUMULT_DECLARES_FIRST = 1 };

typedef struct tumult_plugin {
  uint32_t size;
  uint32_t abi_version; /* TUMULT_ABI_VERSION */
  const char* id;       /* The key that loads it, and its file's name without the ending. */
  const char* help;
  const char* needs; /* Ids of the plugins to load before it, separated by spaces. */
  /* Called once for each world, with call->scope as the plugin's own scope. Keep no mutable globals. */
  tumult_status (*declare)(tumult_call* call);
  /* Added later. */
  uint64_t kernel_size; /* sizeof(tumult_kernel) as the plugin was built. A kernel with fewer functions refuses it. */
  uint64_t flags;
} tumult_plugin;

/* The one function that a plugin exports. It returns a constant. */
TUMULT_EXTERN TUMULT_EXPORT const tumult_plugin* tumult_plugin_entry(void);

#endif

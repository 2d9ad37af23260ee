/* The plain data that plugins, hosts and the kernel share. Valid C99; only fixed-width types.
 *
 * A struct that begins with its `size` may grow at its end. Its reader takes what lies past that size as zero. */
#ifndef TUMULT_TYPES_H
#define TUMULT_TYPES_H

#include <stddef.h>
#include <stdint.h>

#define TUMULT_ABI_VERSION 1

#ifdef __cplusplus
#define TUMULT_EXTERN extern "C"
#else
#define TUMULT_EXTERN extern
#endif

#ifdef _WIN32
#define TUMULT_EXPORT __declspec(dllexport)
#else
#define TUMULT_EXPORT __attribute__((visibility("default")))
#endif

typedef int32_t tumult_status;
enum {
  TUMULT_OK = 0,
  TUMULT_FAILED = 1, /* The run itself went wrong. */
  TUMULT_REFUSED = 2 /* Bad usage, content or parameters; nothing changed. */
};

/* Names a row of one table for as long as the row lives: a slot in the low 32 bits, a generation above.
 * Zero is nobody. An id is below 2^53, so a JSON number holds it exactly. */
typedef uint64_t tumult_id;

/* The 64-bit FNV-1a hash of a text. Zero is the empty text. */
typedef uint64_t tumult_symbol;

#define TUMULT_NO_ROW UINT32_MAX

/* The world's time. Its address is fixed for the life of the world. */
typedef struct tumult_clock {
  uint32_t size;
  uint32_t workers;          /* How many threads may run systems at once. */
  int64_t tick;              /* Ticks finished since the world's start. */
  int64_t tick_microseconds; /* The length of one tick. */
  /* Added later. */
  double game_rate; /* Seconds of game time in one of the world's, or below zero if no plugin keeps game time. */
} tumult_clock;

enum {
  TUMULT_ANY_TYPE = 0,
  TUMULT_BOOL, /* One byte, 0 or 1. */
  TUMULT_U8,
  TUMULT_U16,
  TUMULT_U32,
  TUMULT_U64,
  TUMULT_I32,
  TUMULT_I64,
  TUMULT_F32,
  TUMULT_F64,
  TUMULT_SYMBOL,
  TUMULT_ID
};

/* Flags of tables and columns. */
enum {
  TUMULT_GUARDED = 1, /* Plugins keep its invariants, so hosts, content and `world.*` commands may only read it. */
  TUMULT_GLOBAL = 2,  /* A table of exactly one row. */
  TUMULT_QUEUE = 4,   /* A table of messages: what was sent during one tick is its rows for the whole of the next. */
  /* With TUMULT_QUEUE: messages arrive when the system that sent them ends, in the order of its rows, and go at the end
   * of that tick. So chunks can hand work to a serial system that runs after them. */
  TUMULT_SAME_TICK = 8,
  /* Its name is "PLUGIN.NAME", which content can neither define nor use. It is also guarded. */
  TUMULT_PRIVATE = 16,
  /* Content alone makes the table's rows, or sets the column's cells: whatever a save holds, they follow a patch. */
  TUMULT_FIXED = 32,
  /* In a definition made for a scenario's author. It may coincide with a plugin's, which it then only extends, and
   * its initial value wins. */
  TUMULT_FROM_CONTENT = 64,
  TUMULT_NO_INITIAL = 128, /* With TUMULT_FROM_CONTENT: the author gave only the type. */
  TUMULT_OWNING = 256,     /* An id column that acts as `owner` does: a row goes with the row that it points to. */
  /* A table whose first rows gather history. A patch that drops one and adds another may be a rename, so a load is
   * refused until `renamed` says which it is. */
  TUMULT_IRREPLACEABLE = 512,
  TUMULT_HOST_WROTE = 1024, /* A bool column that becomes true in the rows where a host writes any other. */
  TUMULT_DISPOSABLE = 2048, /* A load drops its cells without asking, if it has gone or cannot hold them. */
  TUMULT_WANTED = 4096,     /* Set by sealing, on a column that a plugin other than its owner uses. */
  /* A guarded column whose cells are kept with the others while its rows are set aside, as for those out of sight. */
  TUMULT_KEPT = 8192
};

struct tumult_table;

/* One column. The struct's address is fixed for the life of the world; its cells move when rows come and go. */
typedef struct tumult_column {
  uint32_t size;
  uint32_t type;
  uint32_t lanes; /* Values per row, side by side. */
  uint32_t flags;
  const char* name;
  const struct tumult_table* table;
  const struct tumult_table* target; /* The table that an id column points into, or null. */
  /* The cells, aligned to 64 bytes. When access is being checked, a pointer that was not declared is null. */
  const void* readable;
  void* writable;
  uint64_t changes; /* Grows after anything that may have written the column. Not state: use it only for caches. */
  /* Added later. */
  const char* names; /* The set of names that a symbol column's values come from, or null. */
  const char* unit;  /* What a number counts, such as "hours", or null. */
  double low;        /* The range in which its numbers lie, if `low` is below `high`. */
  double high;
  const void* initial; /* The cell of a new row. */
} tumult_column;

typedef struct tumult_row_change {
  tumult_id id;
  uint64_t added; /* 1 if the row was added, 0 if it was removed. */
} tumult_row_change;

/* One table. Rows are packed: a new row goes last, and the last row takes the place of a removed one. */
typedef struct tumult_table {
  uint32_t size;
  uint32_t flags;
  const char* name;
  const struct tumult_table* owner; /* For a child table: its column `owner` points here, and rows go with theirs. */
  const tumult_column* const* columns;
  uint32_t column_count;
  uint32_t rows;
  const tumult_id* ids;
  const uint32_t* row_of_slot;
  uint32_t slots;
  /* `changes` counts added and removed rows, and `journal` lists the latest of them, oldest first. A cache that is
   * further behind than the journal reaches, as after a load, starts again. Not state. */
  uint32_t journal_count;
  const tumult_row_change* journal;
  uint64_t changes;
} tumult_table;

/* The row that an id names, or TUMULT_NO_ROW if it is gone. */
static inline uint32_t tumult_row_of(const tumult_table* table, tumult_id id) {
  const uint32_t slot = (uint32_t)id;
  const uint32_t row = slot < table->slots ? table->row_of_slot[slot] : TUMULT_NO_ROW;
  return row != TUMULT_NO_ROW && table->ids[row] == id ? row : TUMULT_NO_ROW;
}

/* Where something was typed, counting from 1. `file` is null for what came in a command. */
typedef struct tumult_place {
  const char* file;
  uint32_t line;
  uint32_t column;
} tumult_place;

enum { TUMULT_NULL = 0, TUMULT_FLAG, TUMULT_NUMBER, TUMULT_TEXT, TUMULT_LIST, TUMULT_MAP };

/* A node of parsed YAML or JSON. Nodes lie in arrays, so this struct never grows. */
typedef struct tumult_value {
  uint32_t kind;
  uint32_t count; /* Items of a list or a map, in the order written. */
  const struct tumult_value* items;
  const char* key;  /* In a map, this item's key; otherwise empty. */
  const char* text; /* Any scalar as it was typed, in UTF-8; otherwise empty. */
  double number;    /* A number, a flag as 0 or 1, or a checked duration in seconds. */
  tumult_place place;
  tumult_place key_place;
} tumult_value;

#endif

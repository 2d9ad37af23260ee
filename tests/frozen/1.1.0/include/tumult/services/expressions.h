/* The expression language of docs/expressions.md, from the plugin `expressions`. Valid C99; see expressions.hpp. */
#ifndef TUMULT_SERVICES_EXPRESSIONS_H
#define TUMULT_SERVICES_EXPRESSIONS_H

#include <tumult/plugin.h>

#define TUMULT_EXPRESSIONS "tumult.expressions/1"

/* A name whose value the caller gives at each run. Never grows. */
typedef struct tumult_input {
  const char* name;
  uint32_t type;              /* Of its cells: any column type. */
  uint32_t lanes;             /* 1 to 4. */
  uint32_t per_row;           /* 1: a cell for each row of the batch, in the batch's order. 0: one cell for all. */
  const tumult_table* target; /* For an id: the table that it points into, or null. */
} tumult_input;

/* An input of this name and of the type TUMULT_ID takes the place of the row's id in drawing random numbers. Give one
 * if a batch may repeat a row, and each time must have numbers of its own. */
#define TUMULT_RANDOM_KEY "random key"

/* What a resolver says a name is: a column of the vocabulary's table or of a global, or else a constant. */
typedef struct tumult_binding {
  const tumult_column* column;
  uint32_t type; /* Of a constant: TUMULT_F64, TUMULT_BOOL or TUMULT_SYMBOL. */
  double number;
  tumult_symbol symbol;
} tumult_binding;

/* Flags of a vocabulary. */
enum {
  /* Declare no access, so that compiling is legal in a command and the table may be the caller's own struct (it needs
   * name, rows and ids; a column needs type, lanes, name, table, readable and writable). Release the program. */
  TUMULT_COMPILE_PRIVATE = 1,
  /* Report nothing. Every statement is still tried, so this finds what a script creates. */
  TUMULT_COMPILE_QUIET = 2,
  /* Added later. */
  /* A row whose value is no number, as after a division by zero, is listed by `faults` but not reported. */
  TUMULT_COMPILE_MAY_LACK_VALUE = 4,
  /* Numbers within 1.19e-7 of each other are equal, as in BehaviorTree.CPP. */
  TUMULT_COMPILE_NEAR_EQUALITY = 8,
  /* Its chance depends on the row and the batch's `draw` alone, so that asking in a later tick gives the same answer.
   */
  TUMULT_COMPILE_TIMELESS = 16,
  /* It runs for many rows at once, so warn of an assignment in which they would undo each other's sums. */
  TUMULT_COMPILE_MANY_ROWS = 32,
  /* Of a condition's parts that are joined by `and`, leave out those that name an input or have a call. What is left
   * runs with no inputs, and holds wherever the whole would. */
  TUMULT_COMPILE_WITHOUT_INPUTS = 64,
  /* A script is run only for what it sets, so warn if it, or its last statement, sets nothing. */
  TUMULT_COMPILE_FOR_EFFECT = 128
};

/* What names mean, in this order: inputs, the resolver, the table's columns, tables, and the language's own. It is
 * used only while compiling. */
typedef struct tumult_vocabulary {
  uint32_t size;
  uint32_t flags;
  const tumult_table* table; /* Whose rows the program runs over. Null: it has no row. */
  const tumult_input* inputs;
  uint64_t input_count;
  /* Returns 1 and fills `binding` if it knows the name, which may begin with "@". Or null. */
  uint32_t (*resolve)(void* self, const char* name, tumult_binding* binding);
  /* Gives the column for an unknown name that a script sets with ":=". `type` is TUMULT_F64, BOOL, SYMBOL or ID, or F32
   * for a vector. If this is null or returns null, the name lasts only to the script's end. */
  const tumult_column* (*create)(void* self, const char* name, uint32_t type, uint32_t lanes,
                                 const tumult_table* target);
  void* self;
  /* Added later. */
  /* Chance depends on where the source is in the scenario's YAML, and on this. For a source from another kind of file,
   * give a symbol that says where it is, and that an edit elsewhere in the file leaves alone. */
  tumult_symbol stream_key;
  const char* const* input_names; /* For each input, the set that its symbols come from, or null. Or null. */
} tumult_vocabulary;

/* The rows that a program runs over: `list[0..count)`, or with no list `count` rows from `begin`. A list may be in any
 * order, and may repeat rows unless the program writes. With no table only `count` matters, and is usually 1. */
typedef struct tumult_batch {
  uint32_t size;
  uint32_t begin;
  uint32_t count;
  uint32_t draw; /* Chance depends on tick, row and this. Change it to roll again in the same tick. */
  const uint32_t* list;
  const void* const* inputs; /* The cells of each of the vocabulary's inputs. */
} tumult_batch;

/* Flags of a program. */
enum {
  TUMULT_PROGRAM_CONSTANT = 1, /* Its value is in `number` or `symbol`. */
  TUMULT_PROGRAM_RANDOM = 2,
  TUMULT_PROGRAM_SERIAL = 4, /* It writes other rows, or reads there what it writes, so its rows affect each other. */
  /* Added later. */
  TUMULT_PROGRAM_COSTLY = 8 /* For each row it calls a plugin's function or searches a table. */
};

typedef struct tumult_program {
  uint32_t size;
  uint32_t flags;
  uint32_t type; /* Of its value: TUMULT_F64 for any number, BOOL, SYMBOL or ID. TUMULT_ANY_TYPE if it has none. */
  uint32_t lanes;
  const tumult_table* target;
  double number;
  tumult_symbol symbol;
  /* The columns that its own text names. The kernel knows all its access, and decides what runs in parallel. */
  const tumult_column* const* writes;
  const tumult_column* const* far_reads; /* Read through an id or by an aggregate. */
  uint32_t write_count;
  uint32_t far_read_count;
  /* Added later. */
  const tumult_symbol* texts; /* Texts written in it that it may give as they stand, as pick(a, b) may. */
  uint32_t text_count;
  uint32_t read_count;
  const tumult_column* const* reads; /* Every column that its own text reads, at any row. */
} tumult_program;

/* A row for which a program faulted. Never grows. */
typedef struct tumult_fault {
  uint32_t index; /* In the batch. */
  uint32_t row;
} tumult_fault;

typedef struct tumult_expressions {
  uint32_t size;
  /* [connect] Each compiles the scalar `source` and gives `scope` the access that it needs, taking a batch's rows
   * to be a system's own; to run it on others, compile in another scope and `inherit_any_row` that. A mistake is
   * reported at the source's place and gives null. Columns must already be defined.
   * An expression, of type TUMULT_F64 (a number), BOOL, SYMBOL, ID or ANY_TYPE. It may not assign. */
  const tumult_program* (*compile)(void* self, tumult_scope* scope, const tumult_value* source,
                                   const tumult_vocabulary* vocabulary, uint32_t type);
  /* Statements. If the last is an expression or an assignment, the script has its value. */
  const tumult_program* (*compile_script)(void* self, tumult_scope* scope, const tumult_value* source,
                                          const tumult_vocabulary* vocabulary);
  /* A script that sets `column`, of the vocabulary's table, to an expression. */
  const tumult_program* (*compile_store)(void* self, tumult_scope* scope, const tumult_value* source,
                                         const tumult_vocabulary* vocabulary, const tumult_column* column);
  /* Frees a program compiled with TUMULT_COMPILE_PRIVATE. Others last as long as the world. */
  void (*release)(void* self, const tumult_program* program);

  /* [call] Writes a value for each row to `out`, in the batch's order, as cells of `type`: TUMULT_F32, F64 or BOOL for
   * numbers and conditions, else the program's own. With a null `out` it only runs a script. */
  tumult_status (*run)(void* self, tumult_call* call, const tumult_program* program, const tumult_batch* batch,
                       uint32_t type, void* out);
  /* [call] Deals the rows, in order, to `yes` or `no` by the program's value. Each needs room for the whole batch; `no`
   * may be null, and either may be the batch's own list. */
  tumult_status (*split)(void* self, tumult_call* call, const tumult_program* program, const tumult_batch* batch,
                         uint32_t* yes, uint32_t* no, uint32_t* yes_count);
  /* Added later. */

  /* [call] Both of those report a row's fault to the kernel, skip the statement for that row, and give it the value 0,
   * false or none. This gives how many rows of the call's latest run faulted, and points to them, in the batch's
   * order. They last until its next run. */
  uint32_t (*faults)(void* self, tumult_call* call, const tumult_fault** faults);
  /* [connect] The private f64 column in which sums in an f32 column are kept exact, which all who add to it share; see
   * `add_exactly` in expressions.hpp. It declares no access. */
  const tumult_column* (*exact_sum)(void* self, const tumult_column* column);
  /* [call] An expression with the values of its names for one row, such as "`coins >= 5`, where `coins` is 3". It
   * changes nothing and reports no fault. The text lasts until this call next asks. */
  tumult_status (*explain)(void* self, tumult_call* call, const tumult_program* program, const tumult_batch* one,
                           const char** text);
} tumult_expressions;

/* A function that a plugin adds to the language. Provide it during declare, under the function's name; overloads are
 * "name/2" and so on. One with no parameters may be written without brackets. Callers inherit the provider's scope,
 * in which "own rows" are those that `run` is given. */
#define TUMULT_FUNCTION "tumult.function/1"

typedef struct tumult_function {
  uint32_t size;
  /* Types are TUMULT_F64, BOOL, SYMBOL, ID, or F32 for a vector of three lanes. */
  uint32_t result;
  const uint32_t* parameters;
  uint64_t parameter_count;
  const char* help;
  const char* table;  /* If it concerns the current row, the table that this must be in. Otherwise null or empty. */
  const char* target; /* The table that an id result points into, or null or empty. */
  /* [setup] Vets one use, reporting faults at `place`. texts[i] is null unless argument i is a constant text. Or null.
   */
  void (*check)(void* self, tumult_scope* scope, tumult_place place, const char* const* texts);
  /* [call] Fills `count` results from `count` cells of each argument. Chunks may call it at once. */
  tumult_status (*run)(void* self, tumult_call* call, const uint32_t* rows, uint32_t count,
                       const void* const* arguments, void* results);
  /* Added later. Literals that are compared with its result are checked against these. */
  const char* names; /* The set that a symbol comes from, or null or empty. */
  double low;        /* The range of a number, if `low` is below `high`. */
  double high;
} tumult_function;

#endif

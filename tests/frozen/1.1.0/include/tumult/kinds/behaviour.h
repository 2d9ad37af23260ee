/* A behaviour: a node that behaviour trees can name. Provide TUMULT_BEHAVIOUR_ID under the node's XML name, in declare.
 * Valid C99. Most authors use behaviour.hpp.
 *
 * A leaf acts. A chooser is a control node that picks one of its children for each agent. Either is bound once for each
 * place where a tree uses it, and then called with batches of agents from the chunked system `trees` (phase decide):
 * write only the rows given, and send a message for anything else. An agent may not be ticked in every tick, so
 * measure time by the clock and not by counting calls.
 *
 * Every start that answers RUNNING is followed by exactly one of these:
 *   - a tick that answers SUCCESS or FAILURE, and cleans up by itself;
 *   - `halt`, when a parent gives up on it, when the tree next finds the agent dead or its `tree` column changed, or
 *     just before the agent's row is removed;
 *   - `forget`, after loading a save whose tree has since been edited, so that the use may no longer exist. If the tree
 *     has kept its shape, `halt` comes first, though the use's ports and token may be new. It does not if the agent
 *     has memory that can no longer be read: see `memory_fields`.
 *
 * An answer that a node may not give is a fault, and the node fails for that agent.
 *
 * A reactive parent starts the new branch BEFORE it halts the old one. So a leaf that drives something that an agent
 * has only one of, such as its walk, stores its use's `token` beside it when it starts, and in `halt` cancels only
 * what still bears that token. */
#ifndef TUMULT_KINDS_BEHAVIOUR_H
#define TUMULT_KINDS_BEHAVIOUR_H

#include <tumult/plugin.h>

#define TUMULT_BEHAVIOUR_ID "tumult.behaviour/1"
/* A game's own plugin provides the same struct under this id, to answer within the tick for a node that content
 * declares under `host_leaves` or in a TreeNodesModel. Its answers, memory and output ports are recorded, so that a
 * replay needs no game: it must change nothing else in the world. It may list no ports, and then gets all that are
 * declared. */
#define TUMULT_GAME_BEHAVIOUR_ID "tumult.game_behaviour/1"
#define TUMULT_MOST_MEMORY 64
#define TUMULT_NO_CHILD 255
#define TUMULT_RESTART_CHILD 254
#define TUMULT_WAIT_CHILD 253
#define TUMULT_SUCCEED_NOW 252

/* What a node answers. */
enum { TUMULT_NODE_RUNNING = 1, TUMULT_NODE_SUCCESS, TUMULT_NODE_FAILURE };

/* What a port takes, as a literal or as a `{column}` of the agent. `trees` checks both before binding. */
enum {
  TUMULT_PORT_ANY = 0,  /* Unchecked: the behaviour looks at the text or the column itself. */
  TUMULT_PORT_NUMBER,   /* A number, true or false; a column of any numeric type. */
  TUMULT_PORT_DURATION, /* "1min30s", given in seconds; a numeric column of seconds. */
  TUMULT_PORT_TEXT,     /* Any text; a column of symbols. */
  TUMULT_PORT_ID,       /* Only a column of ids. */
  TUMULT_PORT_CONSTANT, /* Any text, and never a column: a name that is resolved when binding. */
  TUMULT_PORT_POSITION, /* Only a column of three f32 lanes. */
  /* Added later. */
  TUMULT_PORT_BOOL /* True or false; a column of any numeric type. An output is a column of bools. */
};

/* Never grows. */
typedef struct tumult_port_spec {
  const char* name;
  uint32_t type;
  const char* help;
  const char* fallback; /* The default. Empty: it may be left out. Null: it is required. */
  uint32_t output;      /* 1 if the node writes it: it must be a column, which is created if nobody defines it. */
} tumult_port_spec;

/* A port as one use gives it. Access to the column is already declared. Never grows. */
typedef struct tumult_port {
  const char* name;
  const tumult_column* column; /* Null for a literal. */
  const char* text;            /* The literal; empty for a column and for a port left out. */
  double number;
  tumult_symbol symbol;
  tumult_place place;
} tumult_port;

/* One place in a tree where a behaviour is used. It lasts as long as the world. */
typedef struct tumult_use {
  uint32_t size;
  uint32_t token;              /* Never 0, unique in the world, and the same after a load if the tree is unchanged. */
  const tumult_table* table;   /* The agents. */
  const tumult_port* ports;    /* One for each that was declared, in that order. */
  const char* const* children; /* A chooser's children: each one's `name` attribute, or else its ID. */
  uint32_t port_count;
  uint32_t child_count;
  tumult_place place;
  /* [setup] Declares TUMULT_WRITE of a column, or TUMULT_READ at any row, as `use_column` does. */
  void (*shares)(const struct tumult_use* use, const tumult_column* column, uint32_t access);
  void* tree; /* For `shares`. */
  /* Added later. */
  const char* tree_name; /* The ID of the whole tree, as the agents' column `tree` holds it. */
} tumult_use;

/* The agents of one call, in no particular order; never none. */
typedef struct tumult_agent_batch {
  uint32_t size;
  uint32_t count;
  const uint32_t* rows;
  /* One for each row, to fill. A leaf gives a TUMULT_NODE_ status. A chooser finds the running child there, or
   * TUMULT_NO_CHILD, and leaves the child to run; with TUMULT_NO_CHILD the node fails, and with TUMULT_RESTART_CHILD
   * the running child is halted and started afresh. With TUMULT_WAIT_CHILD it runs with no child, and is asked again in
   * the next tick; with TUMULT_SUCCEED_NOW it succeeds. */
  uint8_t* answers;
  /* The use's memory for a row is at memory + row * stride: state that is zeroed before each start, lasts while the
   * node runs and is saved with the world. It is aligned to its size's largest power-of-two factor, up to 8. */
  uint8_t* memory;
  uint64_t stride;
} tumult_agent_batch;

/* One member of a behaviour's memory. Never grows. */
typedef struct tumult_memory_field {
  const char* name;
  uint32_t type; /* A column's type. */
  uint32_t lanes;
  uint32_t offset; /* In bytes. */
} tumult_memory_field;

typedef tumult_status (*tumult_agent_function)(void* bound, tumult_call* call, const tumult_agent_batch* batch);

typedef struct tumult_behaviour {
  uint32_t size;
  uint32_t memory_size; /* Bytes for each agent and use, at most TUMULT_MOST_MEMORY. */
  const char* help;
  const tumult_port_spec* ports;
  uint64_t port_count;
  /* [setup] At TUMULT_STAGE_DEFINE, so prepare what it needs by TUMULT_STAGE_LINK. Declare access and report errors
   * through call->scope. Gives the object that the batch functions take. The provider's scope is inherited as well. */
  tumult_status (*bind)(void* self, tumult_call* call, const tumult_use* use, void** bound);

  /* [call] A leaf's. Without `tick` it is a condition, and `start` must not answer RUNNING. */
  tumult_agent_function start;
  tumult_agent_function tick;
  /* [call] Either kind's, or null. Its answers are ignored. */
  tumult_agent_function halt;
  /* [call] A chooser's, in place of `start` and `tick`: it is asked in each tick, and when its answer changes the old
   * child is halted before the new one starts. The node ends as the chosen child does. */
  tumult_agent_function choose;
  /* [call] Tells a chooser that a child ended: the answers hold how, and the node ends likewise unless they are
   * changed. After TUMULT_NODE_RUNNING it keeps its memory, and chooses again in the next tick. Or null. */
  tumult_status (*child_ended)(void* bound, tumult_call* call, const tumult_agent_batch* batch, uint32_t child);
  /* [serial] In restore: lets go of whatever any use holds for these agents. Or null. */
  tumult_status (*forget)(void* self, tumult_call* call, const uint32_t* rows, uint64_t count);
  /* Added later. */

  /* Every member of the memory, in any order. A save holds their names, and a load matches by them: a new field is
   * zero, and one that has gone is dropped. If a field has another type or other lanes, or no name matches, the agents
   * for whom the node is running start their tree again. With no fields, only the memory's size is compared. */
  const tumult_memory_field* memory_fields;
  uint64_t memory_field_count;
} tumult_behaviour;

#endif

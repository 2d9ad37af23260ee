/* The table of characters, from the plugin `agents`. Valid C99; see tumult/agents.hpp, which lists its columns. */
#ifndef TUMULT_SERVICES_AGENTS_H
#define TUMULT_SERVICES_AGENTS_H

#include <tumult/plugin.h>

#define TUMULT_AGENTS "tumult.agents/1"

typedef struct tumult_agents {
  uint32_t size;
  const tumult_table* table;
  uint32_t y_up; /* 1 if the second of a position's three numbers is its height; 0 if the third is. */
} tumult_agents;

#endif

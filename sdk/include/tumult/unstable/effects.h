/* Lists of effects as docs/tables.md describes them, from the plugin `tables`. Valid C99; see effects.hpp. */
#ifndef TUMULT_UNSTABLE_EFFECTS_H
#define TUMULT_UNSTABLE_EFFECTS_H

#include <tumult/services/expressions.h>

#define TUMULT_EFFECTS "tumult.effects/1"

typedef struct tumult_effect_list tumult_effect_list;

typedef struct tumult_effects {
  uint32_t size;
  /* [connect] Checks and compiles a list of effects, or one, and gives `scope` the access that they need. Their
   * subjects are rows of the vocabulary's table, if it has one. Faults are reported, and give null. */
  const tumult_effect_list* (*compile)(void* self, tumult_scope* scope, const tumult_value* effects,
                                       const tumult_vocabulary* vocabulary);
  /* [call] Runs each effect in turn for all the subjects. It may spawn, which moves that table's cells.
   * `faulted` becomes 1 if a fault had any step skipped, and otherwise 0. */
  tumult_status (*run)(void* self, tumult_call* call, const tumult_effect_list* effects, const tumult_batch* subjects,
                       uint32_t* faulted);
} tumult_effects;

#endif

/* Named recipes for rows. `world.spawn` gains a parameter for each provider, under the provider's name, which is also
 * the set that the recipes' names are in. Valid C99; archetypes.hpp has the one that we ship. */
#ifndef TUMULT_UNSTABLE_RECIPES_H
#define TUMULT_UNSTABLE_RECIPES_H

#include <tumult/plugin.h>

#define TUMULT_RECIPES "tumult.recipes/1"

typedef struct tumult_recipes {
  uint32_t size;
  /* [any] From connect on: the table that a recipe's rows go in, or null if it is unknown. */
  const tumult_table* (*table_of)(void* self, tumult_symbol recipe);
  /* [serial] Appends rows with the recipe's values. Returns the first, or fails the call and gives TUMULT_NO_ROW. */
  uint32_t (*spawn)(void* self, tumult_call* call, tumult_symbol recipe, uint32_t count);
} tumult_recipes;

#endif

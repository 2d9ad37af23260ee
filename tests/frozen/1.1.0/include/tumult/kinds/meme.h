/* A way of learning from choices, or of scoring options, for the plugin `memes`. Valid C99; see meme.hpp.
 * Provide it while declaring. A world may have one provider that learns and one that scores. */
#ifndef TUMULT_KINDS_MEME_H
#define TUMULT_KINDS_MEME_H

#include <tumult/plugin.h>

#define TUMULT_MEME_ID "tumult.meme/1"

/* One meme of one option, and how the profile stands toward it. Never grows. */
typedef struct tumult_trait {
  tumult_symbol meme;
  double strength; /* How much the option stands for it; below zero, against it. */
  double liking;
  uint32_t chosen; /* How often the profile has chosen the thing of that name. */
  uint32_t index;  /* In a lesson, the meme's place in `changes`. */
} tumult_trait;

/* Options side by side: option i has the traits from starts[i] up to starts[i + 1]. */
typedef struct tumult_choices {
  uint32_t size;
  uint32_t count;
  const uint32_t* starts;
  const tumult_trait* traits;
  tumult_id profile;
} tumult_choices;

typedef struct tumult_meme {
  uint32_t size;
  /* [serial] Option 0 was chosen, and the others were passed over; `weight` is 1 for support and below 0 for denial.
   * Adds to `changes`, which starts as zeros, what each meme's liking should gain. Null to learn in the usual way. */
  tumult_status (*learn)(void* self, tumult_call* call, const tumult_choices* options, double weight, double* changes);
  /* [serial] Sets a score for each option; the highest is offered first. It must change nothing. Or null. */
  tumult_status (*score)(void* self, tumult_call* call, const tumult_choices* options, double* scores);
} tumult_meme;

#endif

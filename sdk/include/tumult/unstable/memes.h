/* Profiles of what players like, from the plugin `memes`. Valid C99; see memes.hpp.
 * A profile is a row of the table `profiles`. An option is a handle from `compile`. */
#ifndef TUMULT_UNSTABLE_MEMES_H
#define TUMULT_UNSTABLE_MEMES_H

#include <tumult/kinds/meme.h>

#define TUMULT_MEMES "tumult.memes/1"

/* How often a profile has chosen something, and the number of its latest time among all that the profile has counted.
 */
typedef struct tumult_tally {
  uint32_t times;
  uint32_t latest;
} tumult_tally;

typedef struct tumult_memes {
  uint32_t size;
  /* [any] The column `name` of the profiles' table. */
  const tumult_column* (*profile_names)(void* self);
  /* [any] Whether there is such a meme. Names are in lower case. */
  uint32_t (*knows)(void* self, tumult_symbol meme);
  /* [setup] An option made of `thing`, a meme's name, and `memes`: a name, a list of names, or a map from names to
   * strengths. Either may be a null value. Unknown names are reported to `scope`. */
  uint32_t (*compile)(void* self, tumult_scope* scope, const tumult_value* thing, const tumult_value* memes);
  /* [setup] Says that profiles may count this id, of the form PACKAGE.OPTION, so that it follows renames. */
  void (*add_option_id)(void* self, tumult_symbol id);

  /* [serial] These change nothing. What `traits` gives lasts until the next call of any function here. */
  tumult_status (*score)(void* self, tumult_call* call, uint32_t profile, const uint32_t* options, uint64_t count,
                         double* scores);
  tumult_status (*traits)(void* self, tumult_call* call, uint32_t profile, uint32_t option, tumult_choices* traits);
  tumult_status (*tally)(void* self, tumult_call* call, uint32_t profile, tumult_symbol name, tumult_tally* tally);

  /* [serial] Learns that options[0] was chosen over the rest. Explanations give `cause` as the reason. */
  tumult_status (*learn)(void* self, tumult_call* call, uint32_t profile, const uint32_t* options, uint64_t count,
                         double weight, tumult_symbol cause);
  /* [serial] Adds an option's own `memes` to the likings, as they are. */
  tumult_status (*give)(void* self, tumult_call* call, uint32_t profile, uint32_t option, tumult_symbol cause);
  /* [serial] Counts one more choice of any name. */
  tumult_status (*count)(void* self, tumult_call* call, uint32_t profile, tumult_symbol name);
} tumult_memes;

#endif

/* Texts that hold {expressions}, from the plugin `tables`; see docs/tables.md. Valid C99; see texts.hpp. */
#ifndef TUMULT_UNSTABLE_TEXTS_H
#define TUMULT_UNSTABLE_TEXTS_H

#include <tumult/services/expressions.h>

#define TUMULT_TEXTS "tumult.texts/1"

typedef struct tumult_text tumult_text;

/* A text with its values put in. It lasts until this worker next fills in the same text. */
typedef struct tumult_filled_text {
  const char* id;
  const char* text;
  const char* values;      /* A JSON object: the value of each expression, under the expression as it was written. */
  const tumult_id* agents; /* The living rows of `agents` that those values are, in the text's order. */
  uint32_t agent_count;
  uint32_t faulted; /* 1 if an expression faulted. It then reads as "?", and its value is null. */
} tumult_filled_text;

typedef struct tumult_texts {
  uint32_t size;
  /* [connect] Compiles a text, gives `scope` the access that it needs, and lists it for translators under `id`. With an
   * empty id, one is made from the text itself. Faults are reported. */
  const tumult_text* (*compile)(void* self, tumult_scope* scope, const tumult_value* text, const char* id,
                                const tumult_vocabulary* vocabulary);
  /* [call] Works out the values for a batch of one. Call it whether or not anyone listens, since it may fault.
   * Unless the text is `wanted`, only `faulted` is then meaningful. */
  tumult_status (*fill)(void* self, tumult_call* call, const tumult_text* text, const tumult_batch* one,
                        uint32_t wanted, tumult_filled_text* filled);
} tumult_texts;

#endif

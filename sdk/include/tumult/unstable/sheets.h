/* Spreadsheets as content, from the plugin `sheets`; see docs/spreadsheets.md. Valid C99; see sheets.hpp. */
#ifndef TUMULT_UNSTABLE_SHEETS_H
#define TUMULT_UNSTABLE_SHEETS_H

#include <tumult/plugin.h>

#define TUMULT_SHEETS "tumult.sheets/1"

typedef struct tumult_sheets {
  uint32_t size;
  /* [setup] Reads the CSV or TSV file at `path` into what YAML would have given: a list with a map for each row. With a
   * `key`, it is a map of those maps instead, by the text under that header. Faults are reported to `scope`.
   *
   * Headers are matched to `fields`, whose types say how a cell is read. `chaos.Danger` is a key of the map `chaos`.
   * An empty cell is left out. Each value's place is its line and its column in the sheet. Nothing is checked against
   * its type yet: a cell that is not the number that it should be is given as a text.
   *
   * A header that matches nothing is an error. In a sheet with no `key` that has every required field it cannot be a
   * misspelling, and is only warned of. */
  const tumult_value* (*read)(void* self, tumult_scope* scope, const tumult_value* path, const tumult_field* fields,
                              uint64_t field_count, const char* key);
} tumult_sheets;

#endif

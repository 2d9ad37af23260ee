/* A game of release 1.1.0, with a plugin of its own. It records itself, with enough input for its lines to be packed.
 */
#include <stdio.h>
#include <tumult/plugin.h>
#include <tumult/recording.h>
#include <tumult/services/expressions.h>

static const char scenario[] =
    "tick: 100ms\n"
    "plugins:\n"
    "  expressions: {host_functions: {wind: {}}}\n"
    "  tables:\n"
    "    tables: {kites: {columns: {line: 0, height: 0}, rows: [{count: 400}]}}\n"
    "    rules: {fly: {table: kites, do: height = line * wind}}\n"
    "    outcomes: {height: 'sum(kites, height)'}\n";

static tumult_status wind(void* self, tumult_call* call, const uint32_t* rows, uint32_t count,
                          const void* const* arguments, void* results) {
  (void)call, (void)rows, (void)arguments;
  for (uint32_t at = 0; at < count; ++at) ((double*)results)[at] = *(const int*)self % 7;
  return TUMULT_OK;
}

static tumult_status declare(tumult_call* call) {
  static const tumult_function function = {.size = sizeof function, .result = TUMULT_F64, .help = "", .run = wind};
  call->kernel->provide(call->scope, TUMULT_FUNCTION, "wind", &function, call->scope->host);
  return TUMULT_OK;
}

int main(int count, char** words) {
  static const tumult_plugin weather = {sizeof weather, TUMULT_ABI_VERSION, "weather", "", "expressions", declare};
  const tumult_plugin* const plugins[] = {&weather};
  int frame = 0;
  const tumult_options options = {
      .size = sizeof options, .text = scenario, .plugins = plugins, .plugin_count = 1, .host = &frame};
  tumult_world* world = NULL;
  int failed =
      count != 2 || tumult_create(&options, &world) != TUMULT_OK || tumult_record(world, words[1], 0) != TUMULT_OK;
  for (; !failed && frame < 90; ++frame) {
    const tumult_column* line = tumult_find_column(world, "kites", "line");
    for (uint32_t row = 0; row < line->table->rows; ++row) ((float*)line->writable)[row] = (float)(row + frame);
    failed = tumult_commit(world, line) != TUMULT_OK || tumult_step(world, 1) != TUMULT_OK;
  }
  const char* outcomes = NULL;
  failed = failed || tumult_command(world, "outcomes", NULL, &outcomes) != TUMULT_OK;
  puts(failed ? tumult_error() : outcomes);
  tumult_destroy(world);
  return failed;
}

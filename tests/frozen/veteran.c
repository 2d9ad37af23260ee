/* A plugin of ABI 1. Dice are rolled in chunks, and a command adds to them. */
#include <stdio.h>
#include <stdlib.h>
#include <tumult/plugin.h>

typedef struct veteran {
  const tumult_table* dice;
  const tumult_column* total;
  const tumult_topic* added;
  tumult_symbol stream;
  uint32_t sides;
} veteran;

static tumult_status roll(void* raw, tumult_call* call) {
  const veteran* self = raw;
  uint32_t* totals = self->total->writable;
  for (uint32_t row = call->begin; row < call->end; ++row) {
    uint32_t words[4];
    call->kernel->random(call->scope, self->stream, 0, self->dice->ids + row, 1, words);
    totals[row] += 1 + words[0] % self->sides;
  }
  return TUMULT_OK;
}

static tumult_status add(void* raw, tumult_call* call) {
  const veteran* self = raw;
  if (call->kernel->spawn(call, self->dice, (uint32_t)call->params->items[0].number) == TUMULT_NO_ROW)
    return TUMULT_FAILED;
  char json[32];
  call->kernel->emit(call, self->added, json, snprintf(json, sizeof json, "\"dice\":%u", self->dice->rows));
  call->kernel->reply(call, json, snprintf(json, sizeof json, "%u", self->dice->rows));
  return TUMULT_OK;
}

static tumult_status declare(tumult_call* call) {
  static const tumult_field sides = {"sides", "integer 2..100", "Of each die", "6", NULL, 0};
  static const tumult_field count = {"count", "integer 1..9", "How many", NULL, NULL, 0};
  static const tumult_field added = {"dice.added", "object", "Dice were added", NULL, NULL, 0};
  static const tumult_table_spec dice = {.size = sizeof dice, .name = "dice", .help = "Dice"};
  static const tumult_column_spec total = {
      .size = sizeof total, .type = TUMULT_U32, .lanes = 1, .table = "dice", .name = "total", .help = "So far"};
  const tumult_kernel* kernel = call->kernel;
  veteran* self = calloc(1, sizeof *self);
  if (self == NULL) return TUMULT_FAILED;
  kernel->own(call->scope, self, free);

  self->sides = (uint32_t)kernel->setting(call->scope, &sides)->number;
  self->stream = kernel->intern(call->scope, "dice", 4);
  self->added = kernel->add_topic(call->scope, &added);
  kernel->define_table(call->scope, &dice);
  kernel->define_column(call->scope, &total);
  self->dice = kernel->use_table(call->scope, "dice", TUMULT_WRITE, dice.place);
  self->total = kernel->use_column(call->scope, &total, TUMULT_WRITE);

  const tumult_system_spec system = {sizeof system, TUMULT_PHASE_ACT, "dice.roll", NULL, "dice", 2, 1, {roll, self}};
  const tumult_command_spec command = {sizeof command, 1, "dice.add", "Adds dice", &count, 1, {add, self}};
  kernel->add_system(call->scope, &system);
  kernel->add_command(call->scope, &command);
  return TUMULT_OK;
}

const tumult_plugin* tumult_plugin_entry(void) {
  static const tumult_plugin plugin = {sizeof plugin, TUMULT_ABI_VERSION, "veteran", "Rolls dice", "", declare};
  return &plugin;
}

/* A metric in plain C, straight against the ABI: Crowding is the number of rows in a table. */
#include <math.h>
#include <stdlib.h>
#include <tumult/kinds/metric.h>

typedef struct headcount {
  const tumult_table* table;
  tumult_chaos crowding;
} headcount;

static const tumult_chaos* list_chaos(void* self, uint32_t* count) {
  *count = 1;
  return &((headcount*)self)->crowding;
}

static tumult_status measure(void* self, tumult_call* call, tumult_id director, double* amounts) {
  (void)call;
  (void)director;
  amounts[0] += ((headcount*)self)->table->rows;
  return TUMULT_OK;
}

static tumult_status declare(tumult_call* call) {
  static const tumult_field table_setting = {"table", "text", "The table whose rows are counted", "agents", NULL, 0};
  static const tumult_metric functions = {sizeof(tumult_metric), list_chaos, measure};
  const tumult_kernel* kernel = call->kernel;

  headcount* self = malloc(sizeof *self);
  if (self == NULL) {
    kernel->fail(call, "out of memory");
    return TUMULT_FAILED;
  }
  kernel->own(call->scope, self, free);

  const tumult_value* table = kernel->setting(call->scope, &table_setting);
  self->table = kernel->use_table(call->scope, table->text, TUMULT_READ, table->place);
  self->crowding = (tumult_chaos){"Crowding", 10, 0, INFINITY, table->place};
  kernel->provide(call->scope, TUMULT_METRIC_ID, "headcount", &functions, self);
  return TUMULT_OK;
}

const tumult_plugin* tumult_plugin_entry(void) {
  static const tumult_plugin plugin = {sizeof(tumult_plugin),
                                       TUMULT_ABI_VERSION,
                                       "headcount",
                                       "Measures Crowding: the rows of a table",
                                       "director",
                                       declare};
  return &plugin;
}

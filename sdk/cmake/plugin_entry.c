/* Makes a shared library of a plugin that was compiled for linking into a game, under the name TUMULT_LINKED_ENTRY. */
#include <tumult/plugin.h>

const tumult_plugin* TUMULT_LINKED_ENTRY(void);

const tumult_plugin* tumult_plugin_entry(void) { return TUMULT_LINKED_ENTRY(); }

// A plugin for another version of the ABI.
#include <tumult/plugin.h>

const tumult_plugin* tumult_plugin_entry() {
  static constexpr tumult_plugin plugin{sizeof(tumult_plugin), TUMULT_ABI_VERSION + 98, "outdated", "", "", nullptr};
  return &plugin;
}

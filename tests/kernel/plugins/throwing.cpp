// A plugin that lets an exception cross the boundary.
#include <tumult/plugin.h>

#include <stdexcept>

const tumult_plugin* tumult_plugin_entry() {
  static constexpr tumult_plugin plugin{
      sizeof(tumult_plugin), TUMULT_ABI_VERSION, "throwing", "", "", [](tumult_call*) -> tumult_status {
        throw std::runtime_error("out of cheese");
      }};
  return &plugin;
}

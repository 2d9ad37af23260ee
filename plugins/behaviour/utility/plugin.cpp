// The plugin `utility`. It has no system for choosing: that is done by the trees' `Utility` nodes.
#include "parts.hpp"

namespace tumult::utility {
namespace {

class UtilityPlugin {
 public:
  explicit UtilityPlugin(Setup& setup) : parts_(setup) {
    provide_node(setup, parts_);
    provide_panel(setup, parts_);
    provide_traits(setup.part(), parts_.content.agents.table);
    setup.on_connect([this](Setup&) { parts_.content.connect(); }, TUMULT_STAGE_LINK);
    setup.on_connect([this](Setup&) { parts_.content.compile(); }, TUMULT_STAGE_COMPILE);
    setup.on_restore([this](Call& call) { follow_renames(call, parts_); }, TUMULT_STAGE_REBUILD);
  }

 private:
  UtilityParts parts_;
};

}  // namespace
}  // namespace tumult::utility

TUMULT_PLUGIN("utility", tumult::utility::UtilityPlugin,
              "Agents weigh what they could do against their needs and traits", "agents expressions needs trees")

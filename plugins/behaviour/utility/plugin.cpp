// The plugin `utility`. It has no system for choosing: that is done by the trees' `Utility` nodes.
#include "model.hpp"

namespace utility {
namespace {

class Plugin {
 public:
  explicit Plugin(Setup& setup) : model_(setup) {
    provide_chooser(setup, model_);
    provide_panel(setup, model_);
    provide_traits(setup.part(), model_.content.agents.table);
    setup.on_connect([this](Setup&) { model_.content.connect(); }, TUMULT_STAGE_DEFINE);
    setup.on_connect(
        [this](Setup&) {
          for (Behaviour& behaviour : model_.content.behaviours) model_.content.compile(behaviour);
        },
        TUMULT_STAGE_COMPILE);
  }

 private:
  Model model_;
};

}  // namespace
}  // namespace utility

TUMULT_PLUGIN("utility", utility::Plugin, "Agents weigh what they could do against their needs and traits",
              "expressions needs trees")

// Two systems over `agents` for the benchmarks of the plugin boundary and of expressions. A setting chooses one.
#include <algorithm>
#include <tumult/plugin.hpp>
#include <tumult/services/expressions.hpp>

namespace {

struct Kitchen {
  tumult::Value condition;
  tumult::Value needs;

  explicit Kitchen(tumult::Setup& setup)
      : condition(setup.setting({"condition", "expression", "What to write to `result`", tumult::optional})),
        needs(setup.setting({"decay", "map of number", "What each need gains in a tick", "{}"})) {}

  void connect(tumult::Setup& setup) const {
    const tumult::Table agents = setup.rows_of("agents");
    const tumult::System system{.name = "kitchen.work", .table = agents, .chunk = tumult::chunk_rows};
    if (condition) {
      const tumult::Program program = tumult::Expressions(setup).condition(condition, {.table = agents});
      setup.system(system, [program, result = setup.write<bool>("agents", "result")](tumult::Call& call) {
        program.evaluate(call, tumult::Batch(call), call.mine(result).data());
      });
      return;
    }
    std::vector<std::pair<tumult::Write<float>, float>> rates;
    for (const tumult::Value need : needs)
      rates.emplace_back(setup.write<float>("agents", std::string(need.key())), need.real());
    setup.system(system, [rates](tumult::Call& call) {
      for (const auto& need : rates) {
        const float rate = need.second;
        for (float& level : call.mine(need.first)) level = std::min(level + rate, 100.0F);
      }
    });
  }
};

}  // namespace

TUMULT_PLUGIN("kitchen", Kitchen, "Work for benchmarks", "expressions")

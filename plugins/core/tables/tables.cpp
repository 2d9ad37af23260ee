// The plugin, with its smallest settings: outcomes, the end and views.
#include <limits>
#include <tumult/plugin.hpp>

#include "definitions.hpp"
#include "effects.hpp"
#include "settings.hpp"
#include "texts.hpp"

namespace tumult::tables {
namespace {

void add_outcomes(const Setup& setup) {
  const Value outcomes =
      setup.setting({"outcomes",
                     "map of expression or object",
                     "The numbers by which a run is judged",
                     "{}",
                     {{"value", "expression", "The number"}, {"help", "text", "What it means", optional}}});
  const auto compile = [outcomes](Setup& own) {
    for (const Value outcome : outcomes) {
      const Value formula = outcome.is_map() ? outcome["value"] : outcome;
      const Program value = Expressions(own).number(formula, {.flags = TUMULT_COMPILE_MAY_LACK_VALUE});
      own.outcome(std::string(outcome.key()), std::string((outcome["help"] ? outcome["help"] : formula).text()),
                  [value](Call& call) {
                    const double number = value.value(call);
                    return value.faults(call).empty() ? number : std::numeric_limits<double>::quiet_NaN();
                  });
    }
  };
  setup.on_connect(compile, TUMULT_STAGE_COMPILE);
}

void add_endings(const Setup& setup) {
  const Value endings =
      setup.setting({"end", "map of expression", "Reasons for the scenario to end, with their conditions", "{}"});
  if (endings.size() == 0) return;
  const auto compile = [endings](Setup& own) {
    std::vector<std::pair<Text, Program>> tests;
    for (const Value ending : endings) {
      const Text reason = key_text(own, ending);
      own.name("reason for ending", ending.key());
      tests.emplace_back(reason, Expressions(own).condition(ending));
    }
    own.system({.name = "tables.end", .phase = Phase::end}, [tests](Call& call) {
      for (const auto& [reason, test] : tests) {
        if (test.holds(call)) return call.end_run(reason.fill(call).text);
      }
    });
  };
  setup.on_connect(compile, TUMULT_STAGE_COMPILE);
}

void add_views(const Setup& setup) {
  for (const Value view : setup.setting({"views", "map of map of any", "Views for the monitor and the report", "{}"})) {
    if (!view["kind"]) setup.error(view.key_place(), "a view needs a `kind`");
    setup.view([view](Json& json) {
      if (!view["name"]) json.field("name", view.key());
      for (const Value member : view) json.field(member.key(), member);
      json.array("setting", [&] { json.value("views").value(view.key()); });
    });
  }
}

struct TablesPlugin {
  explicit TablesPlugin(Setup& setup) {
    const Value tables = define_tables(setup.part());
    const Value relations = define_relations(setup.part());
    auto& archetypes = setup.part().make<ArchetypeLibrary>();
    provide_texts(setup.part());
    provide_effects(setup.part(), archetypes);
    add_starting_rows(setup.part(), {tables, relations}, archetypes);
    add_rules(setup.part());
    add_commands(setup.part());
    add_outcomes(setup.part());
    add_endings(setup.part());
    add_views(setup);
  }
};

}  // namespace
}  // namespace tumult::tables

TUMULT_PLUGIN("tables", tumult::tables::TablesPlugin, "Tables, rules, commands and outcomes written in YAML",
              "expressions sheets")

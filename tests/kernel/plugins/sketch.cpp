// Defines whatever tables and systems its settings name. Each system only says that it ran.
#include <algorithm>
#include <tumult/plugin.hpp>

namespace {

using namespace tumult;

struct Sketch {
  explicit Sketch(Setup& setup) {
    const std::vector<Field> shape{{"type", "text", ""},
                                   {"lanes", "integer 1..", "", "1"},
                                   {"initial", "number", "", "0"},
                                   {"guarded", "bool", "", "false"},
                                   {"target", "text", "", optional}};
    for (const Value table : setup.setting({"tables", "map of map of object", "Each table's columns", "{}", shape})) {
      const Table made = setup.table(std::string(table.key()), "");
      for (const Value column : table) {
        const auto type = std::find(type_names.begin(), type_names.end(), column["type"].text()) - type_names.begin();
        setup.column(made, std::string(column.key()), type, column["lanes"].integer(), "",
                     {.initial = column["initial"].number(),
                      .target = std::string(column["target"].text()),
                      .guarded = column["guarded"].flag()});
      }
    }
    const Topic ran = setup.topic("sketch.ran", "A system ran", {{"system", "text", "Which"}});
    const std::vector<Field> order{{"phase", "integer 0..6", "", "3"}, {"after", "text", "", optional}};
    for (const Value system : setup.setting({"systems", "map of object", "Systems", "{}", order})) {
      setup.part().system(
          {.name = std::string(system.key()),
           .phase = static_cast<Phase>(system["phase"].integer()),
           .after = std::string(system["after"].text())},
          [ran, system](Call& call) { ran.emit(call, [&](Json& out) { out.field("system", system.key()); }); });
    }
    const Value echo = setup.setting({"echo", "any", "Given back by sketch.echo", optional});
    const Value file = setup.read_text(setup.setting({"file", "path", "Given back in its place", optional}));
    setup.query({"sketch.echo", "Gives a setting back"},
                [=](Call&, Value, Json& out) { out.value(file ? file : echo); });
  }
};

}  // namespace

TUMULT_PLUGIN("sketch", Sketch, "Tables and systems from settings", "")

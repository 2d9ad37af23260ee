// Departs from its declarations in the way that its setting names.
#include <tumult/plugin.hpp>

namespace {

struct Careless {
  tumult::Setup& setup;

  std::string slip = setup.word("slip", "none", "What it does wrong: write, remember, field or kind");
  tumult::Table jars = setup.table("jars", "One jar", {.flags = TUMULT_GLOBAL});
  tumult::Write<double> beans = setup.column<double>(jars, "beans", "How many it holds");
  tumult::Topic counted = setup.topic("jar.counted", "Each tick's count", {{"beans", "bool or number"}});
  int times_asked = 0;

  explicit Careless(tumult::Setup& given) : setup(given) {
    setup.system({.name = "count"}, [this](tumult::Call& call) {
      *beans += slip == "remember" ? times_asked : 1;
      counted.emit(call, [&](tumult::Json& record) {
        slip == "kind" ? record.field("beans", "many") : record.field(slip == "field" ? "peas" : "beans", *beans);
      });
    });
    setup.query({"jar.refuse", "Never answers"},
                [](tumult::Call&, tumult::Value, tumult::Json&) { throw tumult::Error("ask another"); });
    setup.query({"jar.look", "Answers", {{"closely", "bool", "How to look"}}},
                [this](tumult::Call&, tumult::Value, tumult::Json&) {
                  ++times_asked;
                  if (slip == "write") *beans = 0;
                });
    setup.view([](tumult::Json& view) {
      view.raw(R"("kind":"panel","name":"Jar","command":"jar.look","with":{"closely":true})");
    });
  }
};

}  // namespace

TUMULT_PLUGIN("careless", Careless, "Departs from its declarations", "")

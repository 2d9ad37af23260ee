// A toy game that declares every kind of view: fish swim east at a metre a second, and it rains every ten seconds.
#include <tumult/plugin.hpp>

namespace {

using namespace tumult;

/// A name that would run a script, or end one, if a page took it for markup.
constexpr const char* rain = "</script><img src=x onerror=\"window.injected=1\">{{dom.js}}";

struct Pond {
  Table fish;
  Write<Symbol> name;
  Write<Vec2> position;
  Write<float> hunger;
  Write<bool> asleep;
  Write<std::uint32_t> serial;
  Write<std::int32_t> feedings;
  Topic weather;
  Topic choice;
  std::uint64_t encoded = 0;

  explicit Pond(Setup& setup)
      : fish(setup.spawns(setup.table("fish", "The fish"))),
        name(setup.column<Symbol>(fish, "name", "What it is called")),
        position(setup.column<Vec2>(fish, "position", "Where it is")),
        hunger(setup.column<float>(fish, "hunger", "Seconds since it ate")),
        asleep(setup.column<bool>(fish, "asleep", "Whether it sleeps")),
        serial(setup.column<std::uint32_t>(fish, "serial", "Its number", {.guarded = true})),
        feedings(
            setup.column<std::int32_t>(setup.table("pond", "The pond", {.flags = TUMULT_GLOBAL}), "feedings", "Meals")),
        weather(setup.topic("pond.weather", "It rains", {{"sky", "text", "How"}, {"text", "text", "The same"}})),
        choice(setup.topic("pond.choice", "Whether to rain, each tick", {})) {
    setup.system({.name = "swim", .table = fish}, [this](Call& call) { swim(call); });
    setup.outcome("feedings", "Meals", [this](Call&) { return feedings.read()[0]; });
    add_commands(setup);
    add_views(setup);
  }

  void start(Call& call) {
    call.spawn(fish, 2);
    name[0] = call.intern("Wanda");
    name[1] = call.intern(rain);
    position[0] = {0, 10};
  }

  void swim(Call& call) {
    for (Vec2& at : position.all()) at[0] += 1;
    for (float& each : hunger.all()) each += 1;
    if (feedings[0] > 1000) throw Error("the pond is choked with food");
    const bool rains = call.tick() % 10 == 5;
    choice.emit(call, [&](Json& out) {
      ++encoded;
      out.object("measured", [&] { out.field("Depth", call.tick() % 10).field(rain, 1); });
      out.key("goal").raw(R"({"Depth":[2,null]})");
      rains ? out.field("chosen", rain) : out.field("chosen", nullptr);
      out.array("candidates", [&] {
        out.object([&] { out.field("name", rain).field("score", 1.5).key("terms").raw(R"({"Depth":0.25})"); });
        out.raw(R"({"name":"Frost","refused":"it is summer"})");
      });
    });
    if (rains) weather.emit(call, [](Json& out) { out.field("sky", rain).field("text", rain); });
  }

  void add_commands(Setup& setup) {
    setup.command({"pond.feed",
                   "Feeds a fish",
                   {{"id", "integer", "Whom", optional}, {"food", "one of bread|worms", "What", "bread"}}},
                  [this](Call&, Value params, Json&) {
                    feedings[0] += params["food"].text() == "worms" ? 10 : 1;
                    if (const Row row = fish.row(params["id"].id()); row != no_row) hunger[row] = 0;
                  });
    setup.command({"pond.shelter", "Shelters from the rain", {{"sky", "text", "Which rain"}}},
                  [this](Call&, Value params, Json&) { feedings[0] = params["sky"].text() == rain ? -1 : -2; });
    setup.query({"pond.open", "Names a file", {{"files", "list of path", "Which"}}}, [](Call&, Value, Json&) {});
    setup.query({"pond.encoded", "How many choices were put into JSON"},
                [this](Call&, Value, Json& out) { out.value(encoded); });
    setup.query({"pond.map", "The water"}, [](Call&, Value, Json& out) {
      out.raw(R"({"cell":10,"rows":["~~~~~~","~~~~~~"],"legend":{"~":{"label":"water","colour":"floor"}}})");
    });
    setup.query({"pond.inspect", "One fish", {{"id", "integer", "Which"}}}, [this](Call&, Value params, Json& out) {
      const Row row = fish.row(params["id"].id());
      if (row == no_row) throw Error("no such fish");
      out.object([&] {
        out.array("bars", [&] { out.object([&] { out.field("label", "Appetite").field("value", hunger[row]); }); });
        out.raw(
            R"("tree":[{"label":"Swim","depth":0,"state":"running"}],"table":{"columns":["Bait"],"rows":[["fly"]]},)"
            R"("timeline":{"from":0,"to":86400,"spans":[{"label":"Reeds","from":3600,"to":7200}]},)"
            R"("shapes":[{"shape":"cone","at":[0,0],"facing":[1,0],"angle":90,"radius":5}])");
      });
    });
  }

  static void add_views(Setup& setup) {
    for (const char* members : {
             R"("kind":"series","name":"Levels","topic":"pond.choice","values":"measured","goal":"goal")",
             R"("kind":"decisions","name":"Choices","topic":"pond.choice")",
             R"("kind":"bands","name":"Sky","topic":"pond.weather","label":"sky")",
             R"("kind":"marks","name":"Rain","topic":"pond.weather","label":"sky")",
             R"("kind":"status","name":"Pond","table":"pond")",
             R"("kind":"grid","name":"Water","command":"pond.map")",
             R"("kind":"dots","name":"Fish","table":"fish","position":"position","label":"name","facing":"absent")",
             R"("kind":"panel","name":"Mind","table":"fish","command":"pond.inspect")",
             R"("kind":"panel","name":"Absent","table":"fish","command":"pond.absent")",
             R"("kind":"action","name":"Scatter","command":"pond.feed","with":{"id":0})",
             R"("kind":"action","name":"Feed","command":"pond.feed","table":"fish")",
             R"("kind":"action","name":"Shelter","command":"pond.shelter","topic":"pond.weather")",
         }) {
      setup.view([members](Json& view) { view.raw(members); });
    }
  }
};

}  // namespace

TUMULT_PLUGIN("pond", Pond, "A toy game with every kind of view", "")

// What becomes of a node's memory when a save meets another build of its plugin.
#include <tumult/kinds/behaviour.hpp>

#include "tree_world.hpp"

namespace trees_test {
namespace {

using tumult::Call;
using tumult::MemoryFields;
using tumult::Row;
using tumult::Setup;
using tumult::Status;

struct FirstDig {
  std::uint32_t strokes;
  float depth;

  void name_fields(MemoryFields& fields) const { fields.add("strokes", strokes).add("depth", depth); }
};

struct ReorderedDig {
  float depth;
  std::uint32_t strokes;

  void name_fields(MemoryFields& fields) const { fields.add("strokes", strokes).add("depth", depth); }
};

struct GrownDig {
  tumult::Vec3 heap;
  float depth;
  std::uint32_t strokes;

  void name_fields(MemoryFields& fields) const { fields.add("heap", heap).add("strokes", strokes).add("depth", depth); }
};

struct RetypedDig {
  float strokes;
  float depth;

  void name_fields(MemoryFields& fields) const { fields.add("strokes", strokes).add("depth", depth); }
};

struct RenamedDig {
  float depth;
  std::uint32_t strokes;

  void name_fields(MemoryFields& fields) const { fields.add("blows", strokes).add("deepness", depth); }
};

struct SeekingDig {
  std::uint32_t strokes;
  float depth;
  tumult::Symbol ore;

  void name_fields(MemoryFields& fields) const { fields.add("strokes", strokes).add("depth", depth).add("ore", ore); }
};

struct UnnamedDig {
  std::uint32_t strokes;
  float depth;
};

struct HalfNamedDig {
  std::uint32_t strokes;
  float depth;

  void name_fields(MemoryFields& fields) const { fields.add("depth", depth); }
};

/// What the leaf has told the test.
struct DigLog {
  std::string latest;
  int starts = 0;
  int halts = 0;
  int forgotten = 0;
};

template <class Layout>
struct Dig {
  using Memory = Layout;
  DigLog& log;

  Dig(Setup&, const tumult::Use&, DigLog& told) : log(told) {}
  Status start(Call& call, Row, Memory& memory) const {
    if constexpr (requires { memory.ore; }) memory.ore = call.intern("tin");
    ++log.starts;
    memory.depth = 100;
    if constexpr (requires { memory.heap; }) memory.heap = {7, 7, 7};
    return Status::running;
  }
  Status tick(Call& call, Row, Memory& memory) const {
    memory.strokes += 1;
    log.latest =
        join(std::to_string(static_cast<int>(memory.strokes)), " at ", std::to_string(static_cast<int>(memory.depth)));
    if constexpr (requires { memory.heap; }) log.latest += memory.heap == tumult::Vec3{} ? ", no heap" : ", a heap";
    if constexpr (requires { memory.ore; }) log.latest += join(" for ", call.text(memory.ore));
    return Status::running;
  }
  void halt(Call&, Row, Memory& memory) const {
    ++log.halts;
    EXPECT_EQ(memory.depth, 100);
  }
  static void forget(Call&, std::span<const Row> rows, DigLog& told) {
    told.forgotten += static_cast<int>(rows.size());
  }
};

template <class Layout, bool IsGames>
struct DigPlugin {
  explicit DigPlugin(Setup& setup) {
    if constexpr (IsGames) {
      tumult::provide_game_behaviour<Dig<Layout>>(setup, "Dig", *setup.host<DigLog>());
    } else {
      tumult::provide_behaviour<Dig<Layout>>(setup, "Dig", "Digs", *setup.host<DigLog>());
    }
  }
};

/// The timer and the errand keep their memory after the leaf's, so it moves when that grows.
const char* const dig_among_others =
    "<Parallel><RunOnce><Script code='a += 1'/></RunOnce><Dig _onHalted='b += 1'/><Wait for='6s' _onSuccess='b += 10'/>"
    "<Errand ticks='7'/></Parallel>";

template <class Layout, bool IsGames = false>
class DigWorld : public DigLog, public tumult::testing::Stage {
 public:
  explicit DigWorld(const TreeScenario& scenario = {dig_among_others}, const std::string& more = "")
      : Stage(options(scenario, more, this)) {}

  /// A save from after three strokes.
  std::string dug() const {
    spawn("agents");
    step(4);
    return std::string(save());
  }
  float a() const { return get<float>("agents", "a"); }
  float b() const { return get<float>("agents", "b"); }

 private:
  static tumult::Options options(const TreeScenario& scenario, const std::string& more, DigLog* log) {
    static constexpr tumult_plugin plugin = tumult::describe_plugin<DigPlugin<Layout, IsGames>>("dig", "Digs", "trees");
    tumult::Options options = scenario.options();
    options.text += more;
    options.plugins = {&plugin};
    options.host = log;
    return options;
  }
};

TEST(NodeMemory, AStructThatIsReorderedAndGrownKeepsItsFieldsAndANewOneIsZero) {
  const DigWorld<GrownDig> world;
  world.load(DigWorld<FirstDig>().dug());
  world.step(2);
  EXPECT_EQ(world.latest, "5 at 100, no heap");
  EXPECT_EQ(world.starts + world.halts + world.forgotten, 0);
  EXPECT_EQ(world.b(), 0);
  world.step();
  EXPECT_EQ(world.b(), 10);
  EXPECT_EQ(world.get<tumult::Symbol>("agents", "errand"), tumult::symbol("town"));
  world.step();
  EXPECT_EQ(world.get<tumult::Symbol>("agents", "errand"), tumult::Symbol::none);
}

TEST(NodeMemory, AStructOfTheSameSizeIsMatchedByNameWhateverTheSeed) {
  const DigWorld<ReorderedDig> world({dig_among_others}, "\nseed: 99");
  world.load(DigWorld<FirstDig>().dug());
  world.step();
  EXPECT_EQ(world.latest, "4 at 100");
}

TEST(NodeMemory, AFieldThatHasGoneIsDroppedAndTheRunGoesOnAsIfItNeverWas) {
  const DigWorld<FirstDig> lifelong;
  const DigWorld<FirstDig> upgraded;
  upgraded.load(DigWorld<GrownDig>().dug());
  lifelong.dug();
  const auto memory_in = [](const tumult::World& world) {
    const tumult::Document read = world.call("world.read", R"({"table": "agents", "columns": ["trees.tree_memory"]})");
    return std::string(tumult::Json().value(read["columns"]).text());
  };
  EXPECT_EQ(memory_in(upgraded), memory_in(lifelong));
  upgraded.step(3);
  EXPECT_EQ(upgraded.latest, "6 at 100");
  EXPECT_EQ(upgraded.b(), 10);
}

TEST(NodeMemory, ASaveThatWasMatchedOnceCanBeMatchedAgain) {
  const DigWorld<GrownDig> second;
  second.load(DigWorld<FirstDig>().dug());
  const DigWorld<ReorderedDig> third;
  third.load(second.save());
  third.step();
  EXPECT_EQ(third.latest, "4 at 100");
}

TEST(NodeMemory, AnAgentWhoseTreeIsEditedTooIsHaltedWithItsFieldsInPlace) {
  std::string edited = dig_among_others;
  edited.replace(edited.find("6s"), 2, "9s");
  const DigWorld<GrownDig> world({edited});
  world.load(DigWorld<FirstDig>().dug());
  EXPECT_EQ(world.halts, 1);
}

template <class Layout>
void expect_a_restart() {
  DigWorld<Layout> world;
  world.load(DigWorld<FirstDig>().dug());
  EXPECT_EQ(world.halts, 0);
  EXPECT_EQ(world.forgotten, 1);
  EXPECT_EQ(world.b(), 1);
  world.step(2);
  EXPECT_EQ(world.latest, "1 at 100");
  EXPECT_EQ(world.a(), 1);
  EXPECT_THAT(tumult::Json().value(world.records("state.load").at(0)["changes"]).text(),
              HasSubstr("the memory of `Dig` in `Main`"));
}

TEST(NodeMemory, AFieldOfAnotherTypeRestartsTheAgentWhichKeepsWhatItRanOnce) { expect_a_restart<RetypedDig>(); }

TEST(NodeMemory, MemoryWithNoNameInCommonRestartsTheAgent) {
  expect_a_restart<RenamedDig>();
  expect_a_restart<UnnamedDig>();
}

TEST(NodeMemory, FieldsFollowTheScenariosRenames) {
  const DigWorld<RenamedDig> world({dig_among_others}, "\nrenamed: {names: {strokes: blows, depth: deepness}}");
  world.load(DigWorld<FirstDig>().dug());
  world.step();
  EXPECT_EQ(world.latest, "4 at 100");
}

TEST(NodeMemory, ANameInAFieldFollowsThemToo) {
  const DigWorld<SeekingDig> world({dig_among_others}, "\nrenamed: {names: {tin: pewter}}");
  world.load(DigWorld<SeekingDig>().dug());
  world.step();
  EXPECT_EQ(world.latest, "4 at 100 for pewter");
}

TEST(NodeMemory, AFieldIsLeftAloneWhenSomethingElseOfItsNameIsRenamed) {
  const DigWorld<FirstDig> world({dig_among_others}, "\nrenamed: {names: {strokes: blows, depth: ''}}");
  world.load(DigWorld<FirstDig>().dug());
  world.step();
  EXPECT_EQ(world.latest, "4 at 100");
}

TEST(NodeMemory, AnAgentThatIsNotInTheChangedLeafGoesOn) {
  const TreeScenario later{"<Sequence><Wait for='6s' _onSuccess='b += 10'/><Dig/></Sequence>"};
  const DigWorld<RetypedDig> world(later);
  world.load(DigWorld<FirstDig>(later).dug());
  world.step(3);
  EXPECT_EQ(world.b(), 10);
  EXPECT_EQ(world.forgotten, 0);
}

TEST(NodeMemory, MemoryWithNoNamesIsKeptWhileItsSizeIs) {
  const DigWorld<UnnamedDig> world;
  world.load(DigWorld<UnnamedDig>({dig_among_others, "<BehaviorTree ID='Other'><Errand/></BehaviorTree>"}).dug());
  world.step();
  EXPECT_EQ(world.latest, "4 at 100");
}

TEST(NodeMemory, AMemberThatIsLeftOutOfTheFieldsIsRefused) {
  EXPECT_THAT(refusal([] { DigWorld<HalfNamedDig> world; }),
              HasSubstr("`Dig` has a member with no name before `depth`"));
}

TreeScenario games_dig(const std::string& memory) {
  return {.main = dig_among_others, .settings = join(", host_leaves: {Dig: {memory: {", memory, "}}}")};
}

TEST(NodeMemory, TheGamesOwnNodeIsMatchedByTheFieldsThatContentDeclares) {
  const DigWorld<GrownDig, true> world(games_dig("heap: vec3, depth: f32, strokes: u32"));
  world.load(DigWorld<UnnamedDig, true>(games_dig("strokes: u32, depth: f32")).dug());
  world.step();
  EXPECT_EQ(world.latest, "4 at 100, no heap");
}

TEST(NodeMemory, TheGamesFieldsMustBeThoseThatContentDeclaresAndFit) {
  using Games = DigWorld<FirstDig, true>;
  EXPECT_THAT(refusal([] { Games world(games_dig("depth: f32, strokes: u32")); }), HasSubstr("has other fields"));
  const TreeScenario in_bytes{.main = dig_among_others, .settings = ", host_leaves: {Dig: {memory: 8}}"};
  EXPECT_THAT(refusal([&] { Games world(in_bytes); }), HasSubstr("list each under `memory`"));
  EXPECT_THAT(refusal([] { Games world(games_dig("a: vec3, b: vec3, c: vec3, d: vec3, e: vec3, f: vec3")); }),
              HasSubstr("at most 64 bytes"));
}

}  // namespace
}  // namespace trees_test

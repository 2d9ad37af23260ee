// A mistake in content spoils one row's one step, and the world goes on.
#include <gmock/gmock.h>

#include <tumult/host.hpp>

namespace {

using ::testing::ElementsAre;

/// One tick of a rule over three rows, of which the second has `n` at zero.
class FaultyTick {
 public:
  explicit FaultyTick(const std::string& effect)
      : world_({.text = R"(
plugins:
  tables:
    queues: {post: {n: 0, to: id of rooms}}
    tables:
      crew: {columns: {n: 0, out: 0, later: 0}, rows: [{n: 1}, {n: 0}, {n: 2}]}
      rooms: {columns: {name: text, n: 0}, rows: [{name: Hold}]}
    commands: {note: {params: {x: number}, do: {spawn: rooms, set: {n: x}}}}
    rules: {r: {table: crew, do: [)" +
                        effect + ", later = 1]}}",
                .flags = TUMULT_CHECK_ACCESS}) {
    world_.subscribe("");
    world_.step();
    records_ = world_.poll();
  }

  std::vector<float> cells(const char* table, const char* column) const {
    const auto all = world_.column<float>(table, column).all();
    return {all.begin(), all.end()};
  }
  std::vector<std::string> texts(std::string_view topic) const {
    std::vector<std::string> found;
    for (const tumult::Value& record : records_) {
      if (record["topic"].text() == topic) found.emplace_back(record["text"].text());
    }
    return found;
  }

 private:
  tumult::World world_;
  std::vector<tumult::Document> records_;
};

TEST(Faults, SkipOneEffectForOneRow) {
  struct Case {
    const char* effect;
    const char* table;
    const char* column;
    std::vector<float> cells;
  };
  for (const Case& each : {Case{"out = 2 / n", "crew", "out", {2, 0, 1}},
                           {"{if: 2 / n > 0, run: out = 1}", "crew", "out", {1, 0, 1}},
                           {"{send: post, set: {n: 2 / n}}", "post", "n", {2, 1}},
                           {"{command: note, with: {x: =2 / n}}", "rooms", "n", {0, 2, 1}},
                           {"{spawn: rooms, count: 2 / n, set: {n: self.n}}", "rooms", "n", {0, 1, 1, 2}},
                           {"{spawn: rooms, count: 'n > 0 ? 1 : 1e9', set: {n: self.n}}", "rooms", "n", {0, 1, 2}},
                           {"{change: rooms, run: n += 2 / self.n}", "rooms", "n", {3}},
                           {"{if: n == 0, send: post, set: {to: Attic}}", "post", "n", {}}}) {
    const FaultyTick tick(each.effect);
    EXPECT_EQ(tick.cells(each.table, each.column), each.cells) << each.effect;
    EXPECT_THAT(tick.cells("crew", "later"), ElementsAre(1, 1, 1)) << each.effect;
    EXPECT_EQ(tick.texts("fault").size(), 1U) << each.effect;
  }
}

TEST(Faults, FailTheLeafWhoseEffectsTheySpoil) {
  for (const std::string effect :
       {"n = 2 / n", "{if: 2 / n > 0, say: Hi}", "{say: '{2 / n}'}", "{send: post, set: {n: 2 / n}}",
        "{spawn: rooms, count: 2 / n}", "{spawn: rooms, set: {n: 2 / self.n}}",
        "{change: rooms, where: 2 / self.n > 0, run: n = 1}", "{change: rooms, run: n = 2 / self.n}",
        "{command: world.spawn, with: {table: rooms, count: =2 / n}}"}) {
    const tumult::World world({.text = R"(
plugins:
  tables:
    queues: {post: {n: 0}}
    tables:
      agents: {columns: {n: 0, failed: 0}, rows: [{n: 1}, {n: 0}, {n: 2}]}
      rooms: {columns: {n: 0}, rows: [{}]}
  trees:
    default: Main
    xml: <root BTCPP_format="4"><BehaviorTree ID="Main"><Affect do="Try" _onFailure="failed = 1"/></BehaviorTree></root>
    effects: {Try: )" + effect + "}"});
    world.step(2);
    const auto failed = world.column<float>("agents", "failed").all();
    EXPECT_THAT(std::vector(failed.begin(), failed.end()), ElementsAre(0, 1, 0)) << effect;
  }
}

}  // namespace

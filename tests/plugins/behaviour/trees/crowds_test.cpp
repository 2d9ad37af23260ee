// Properties of generated trees: batches, threads and saves must make no difference to any agent.
#include <random>
#include <regex>

#include "tree_world.hpp"

namespace trees_test {
namespace {

/// Every leaf folds its doings into `b`, and `a` drives every condition, so an agent's run depends on its `a` alone.
class TreeMaker {
 public:
  explicit TreeMaker(unsigned seed) : random_(seed) {}

  std::string node(int depth) {
    if (depth == 0 || below(6) == 0) return leaf();
    const std::vector<std::pair<std::string, int>> kinds{{"Sequence", 3},
                                                         {"Fallback", 3},
                                                         {"ReactiveSequence", 3},
                                                         {"ReactiveFallback", 3},
                                                         {"AsyncSequence", 3},
                                                         {"AsyncFallback", 2},
                                                         {"SequenceWithMemory", 3},
                                                         {"TryCatch", 3},
                                                         {"Parallel success_count='2' failure_count='2'", 3},
                                                         {"ParallelAll", 2},
                                                         {"IfThenElse", 3},
                                                         {"WhileDoElse", 3},
                                                         {"Switch2 variable='{a}' case_1='1' case_2='2'", 3},
                                                         {"Inverter", 1},
                                                         {"ForceFailure", 1},
                                                         {"Repeat num_cycles='2'", 1},
                                                         {"RetryUntilSuccessful num_attempts='3'", 1},
                                                         {"Timeout msec='3000'", 1},
                                                         {"Delay delay_msec='1000'", 1},
                                                         {"Cooldown for='4s'", 1},
                                                         {"RunOnce", 1},
                                                         {"Precondition if='a > 1'", 1}};
    const auto& [opening, children] = kinds[below(kinds.size())];
    std::string xml = join("<", opening, guard(), ">");
    for (int child = 0; child < children; ++child) xml += node(depth - 1);
    return join(xml, "</", opening.substr(0, opening.find(' ')), ">");
  }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }
  std::string mark() { return join("b = (b * 7 + ", std::to_string(++marks_), ") % 10007; a = (a + b) % 5"); }
  std::string guard() {
    const std::array guards{" _while='a != 2'", " _skipIf='a == 3'", " _failureIf='a == 4'"};
    return below(4) == 0 ? guards[below(guards.size())] : "";
  }
  std::string leaf() {
    const std::array leaves{"Errand ticks='{a}'", "Wait for='2s'", "ScriptCondition code='a > 1'", "Errand ticks='2'"};
    std::string xml = join("<", leaves[below(leaves.size())]);
    xml += guard();
    xml += join(" _post='", mark(), "'");
    return join(xml, " _onHalted='", mark(), "'/>");
  }

  std::mt19937 random_;
  int marks_ = 0;
};

void fill(const tumult::World& world, int count) {
  world.call("world.spawn", join(R"({"table": "agents", "count": )", std::to_string(count), "}"));
  const auto b = world.column<float>("agents", "b");
  for (int row = 0; row < count; ++row) b[row] = row % 8;
  world.commit(b);
}

TEST(Crowds, AnAgentInACrowdDoesWhatItWouldDoAlone) {
  for (unsigned seed = 1; seed <= 60; ++seed) {
    const TreeScenario scenario{TreeMaker(seed).node(4)};
    const tumult::World crowd(scenario.options());
    const std::string empty(crowd.save());
    fill(crowd, 64);
    crowd.step(40);
    const auto cells = crowd.column<float>("agents", "b").all();
    const std::vector<float> together(cells.begin(), cells.end());
    for (int start = 0; start < 8; ++start) {
      crowd.load(empty);
      crowd.call("world.spawn", join(R"({"table": "agents", "values": {"b": )", std::to_string(start), "}}"));
      crowd.step(40);
      ASSERT_EQ(*crowd.column<float>("agents", "b"), together[56 + start]) << scenario.main;
    }
  }
}

TEST(Crowds, NeitherThreadsNorSavesChangeARun) {
  for (unsigned seed = 101; seed <= 106; ++seed) {
    tumult::Options options = TreeScenario{TreeMaker(seed).node(4)}.options();
    const tumult::World steady(options);
    options.threads = 4;
    options.flags = TUMULT_EAGER_THREADS;
    const tumult::World restored(options);
    fill(steady, 5000);
    for (int round = 0; round < 4; ++round) {
      restored.load(steady.save());
      steady.step(5);
      restored.step(5);
      ASSERT_EQ(steady.hash(), restored.hash()) << seed;
    }
  }
}

TEST(Crowds, EachIntentIsAwaitedAndOutlastsASave) {
  for (unsigned seed = 201; seed <= 212; ++seed) {
    TreeScenario scenario{
        .main = std::regex_replace(TreeMaker(seed).node(3), std::regex("ScriptCondition code='a > 1'"), "Lit"),
        .settings = ", host_leaves: {Lit: {kind: condition}, Errand: {ports: {ticks: {type: number, follows: true}}}}",
        .tables =
            ", rules: {game: {table: intents, if: tick - since >= ticks, do: \"answer = agent.a > 1 ? 'success' : "
            "'failure'\"}}"};
    const tumult::World steady(scenario.options());
    const tumult::World restored(scenario.options());
    fill(steady, 16);
    for (int round = 0; round < 6; ++round) {
      restored.load(steady.save());
      steady.step(3);
      restored.step(3);
      ASSERT_EQ(steady.hash(), restored.hash()) << scenario.main;
    }
    const tumult::Document open = steady.call("world.read", R"({"table": "intents"})");
    for (std::size_t at = 0; at < open["ids"].size(); ++at) {
      if (open["columns"]["state"].at(at).text() != "open") continue;
      const std::string answer = join(R"({"status": "success", "token": )", open["ids"].at(at).text(), "}");
      EXPECT_TRUE(steady.call("trees.answer", answer)["accepted"].flag()) << scenario.main;
    }
  }
}

TEST(Crowds, ATreeThatReadsWhatOthersWriteRunsTheSameOnAnyThreads) {
  tumult::Options options =
      TreeScenario{
          "<Sequence><Script code='other = pick(agents)'/><Script code='b = other.a'/><Script code='a = (b + random(0, "
          "9)) / 2'/></Sequence>"}
          .options();
  const tumult::World alone(options);
  options.threads = 4;
  options.flags = TUMULT_EAGER_THREADS;
  const tumult::World threaded(options);
  for (const tumult::World* world : {&alone, &threaded}) {
    fill(*world, 20000);
    world->step(10);
  }
  EXPECT_EQ(alone.hash(), threaded.hash());
}

}  // namespace
}  // namespace trees_test

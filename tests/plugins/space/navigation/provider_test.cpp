// A plugin that is neither `map` nor `navmesh`, behind the navigation interface.
#include <gmock/gmock.h>

#include <support/paths.hpp>
#include <tumult/testing.hpp>

namespace {

using testing::HasSubstr;
using tumult::testing::Stage;

Stage by_the_river(const std::string& place, const std::string& more = "") {
  return Stage(
      {.text = tumult::join("{tick: 1s, plugins: {river: {}, movement: {speed: 1}, ", more,
                            "trees: {default: Go, xml: \"<root BTCPP_format='4'><BehaviorTree ID='Go'><GoTo place='",
                            place, R"yaml('/></BehaviorTree></root>"},
      tables: {tables: {agents: {rows: [{position: [5, 0, 0]}, {position: [4, 0, 0]}]}},
               outcomes: {there: "count(agents, in_area('Mill'))", way: "path_length(vec(1, 6), vec(9, 6))"}}}})yaml"),
       .plugin_folders = {support::test_plugins()}});
}

TEST(APluginsOwnNavigation, ServesWalksLeavesAndFunctions) {
  const Stage stage = by_the_river("Mill");
  EXPECT_EQ(stage.outcomes()["way"].number(), 10);
  stage.step(10);
  EXPECT_EQ(stage.outcomes()["there"].number(), 1);
  stage.step(10);
  EXPECT_EQ(stage.outcomes()["there"].number(), 2);
}

TEST(APluginsOwnNavigation, HasItsNamesCheckedAndCannotShareAWorldWithAMap) {
  EXPECT_THAT(tumult::testing::refusal([] { by_the_river("Mil"); }), HasSubstr("did you mean `Mill`"));
  EXPECT_THAT(tumult::testing::refusal([] { by_the_river("Mill", "map: {grid: ..}, "); }),
              HasSubstr("both provide navigation"));
}

}  // namespace

// Format 1 packed most of a belief into one column. The expected values are what release 1.0.0 gave from this save.
#include "field.hpp"

namespace senses_test {
namespace {

const std::string folder = "tests/plugins/behaviour/senses/";

TEST(FormatOne, BeliefsAndSoundsInFlightAreKept) {
  tumult::testing::Stage stage(Options{.scenario = folder + "format_one.yaml"});
  stage.load_file(folder + "format_one.save");
  EXPECT_EQ(Json().value(stage.call("senses.inspect", R"({"id":"Near"})")["table"]["rows"]).text(),
            R"([["Thief","in sight",0.1,10.2,0,1],["Bang","heard",0.4,21.1,2,1]])");
  EXPECT_THAT(stage.column<float>("percepts", "amount").all(), ::testing::Each(7));
  stage.step(20);
  const std::vector<Value> notices = stage.records("senses.notice");
  ASSERT_EQ(notices.size(), 4U);
  EXPECT_EQ(notices[3]["time"].number(), 1.6);
  EXPECT_EQ(position_in(notices[3]["at"]), (Vec3{19.19393F, 23.826187F, 0}));
  EXPECT_FLOAT_EQ(notices[3]["radius"].real(), 40.04997F);
  EXPECT_FLOAT_EQ(notices[0]["strength"].real(), 0.500417F);
}

TEST(FormatOne, OpensWithAMemoryOfAnotherSize) {
  for (const auto& [slots, kept] : {std::pair("1", 1U), std::pair("9", 2U)}) {
    const tumult::testing::Stage stage(
        Options{.scenario = folder + "format_one.yaml", .settings = {join("plugins.senses.memory=", slots)}});
    stage.load_file(folder + "format_one.save");
    const Document panel = stage.call("senses.inspect", R"({"id":"Near"})");
    ASSERT_EQ(panel["table"]["rows"].size(), kept);
    EXPECT_EQ(position_in(panel["shapes"].at(1)["at"]), (Vec3{10, 2, 0}));
  }
}

}  // namespace
}  // namespace senses_test

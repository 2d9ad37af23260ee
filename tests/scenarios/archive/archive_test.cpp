// Every kind of content can come from a host's archive, whose paths are nowhere on the disk.
#include "support/archive.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

#include "support/scenarios.hpp"

namespace {

support::Archive& shipped_archive() {
  static support::Archive archive;
  if (!archive.files.empty()) return archive;
  for (const char* part : {"configs", "scenarios"}) {
    const std::filesystem::path folder = tumult::to_path(tumult_data_folder()) / part;
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
      if (!file.is_regular_file()) continue;
      std::ostringstream bytes;
      bytes << std::ifstream(file.path(), std::ios::binary).rdbuf();
      const std::string path = tumult::join(part, "/", tumult::to_text(file.path().lexically_relative(folder)));
      archive.files["tumult:" + path] = archive.files["/pak/" + path] = bytes.str();
    }
  }
  return archive;
}

class Archived : public testing::TestWithParam<std::string> {};

TEST_P(Archived, StartsAsItDoesFromTheDisk) {
  const tumult::World loose(tumult::Options{.scenario = GetParam()});
  const tumult::World packed(
      tumult::Options{.scenario = "pak/scenarios/" + GetParam() + ".yaml", .files = &shipped_archive().source});
  loose.step();
  packed.step();
  EXPECT_EQ(packed.hash(), loose.hash());
}

INSTANTIATE_TEST_SUITE_P(Shipped, Archived, testing::ValuesIn(support::shipped_scenarios()), support::ScenarioName());

TEST(Archive, HoldsSheetsTiledMapsTilesetsAndTreesThatIncludeOthers) {
  support::Archive archive;
  archive.files = {
      {"/ai/game.yaml", R"yaml(
plugins:
  map: {file: maps/room.tmx, walls: {property: solid}}
  trees: {files: [trees/main.xml]}
  tables:
    tables:
      items: {columns: {name: symbol, price: 0}, file: items.csv}
      agents: {columns: {paid: 0}, rows: [{tree: Main}]}
    outcomes: {paid: "sum(agents, paid)"})yaml"},
      {"/ai/items.csv", "name,price\nApple,3\nPear,4\n"},
      {"/ai/maps/room.tmx", R"(<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
         <tileset firstgid="1" source="../../art/tiles.tsx"/>
         <layer name="Ground" width="2" height="1"><data encoding="csv">1,2</data></layer></map>)"},
      {"/art/tiles.tsx", R"(<tileset name="tiles" tilewidth="8" tileheight="8" tilecount="2">
         <tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile></tileset>)"},
      {"/ai/trees/main.xml", R"(<root BTCPP_format="4"><include path="../parts/pay.xml"/>
         <BehaviorTree ID="Main"><SubTree ID="Pay"/></BehaviorTree></root>)"},
      {"/ai/parts/pay.xml", R"xml(<root BTCPP_format="4">
         <BehaviorTree ID="Pay"><Affect code="paid = sum(items, price)"/></BehaviorTree></root>)xml"}};
  const tumult::Options options{.scenario = "/ai/game.yaml", .files = &archive.source};
  const tumult::World world(options);
  world.step();
  EXPECT_EQ(world.outcomes()["paid"].number(), 7);
  archive.files.erase("/art/tiles.tsx");
  EXPECT_THROW(tumult::World{options}, tumult::HostError);
}

}  // namespace

// Drawing a map and naming places on it.
#include <gmock/gmock.h>

#include <support/drawn.hpp>
#include <support/scratch.hpp>
#include <tumult/testing.hpp>

namespace {

using testing::HasSubstr;
using tumult::join;
using tumult::testing::errors_of;
using tumult::testing::refusal;
using tumult::testing::Stage;

const std::string house = support::grid({"#########", "#k..+.éé#", "#...#...#", "##G######", "#.......E"}) + R"(,
    areas: {Kitchen: {room: k, light: 0.25}, Bunks: é, Indoors: {box: [0, 0, 8, 2], light: 0.5}},
    points: {Exit: E}, doors: {Gate: {at: G, locked: true}})";

std::string map_of(const std::string& settings) { return join("plugins: {map: {", settings, "}}"); }

double value_of(const std::string& expression, const std::string& settings = house) {
  const Stage stage(join("plugins: {map: {", settings, "}, tables: {outcomes: {value: \"", expression, "\"}}}"));
  return stage.outcomes()["value"].number();
}

TEST(Places, ARoomReachesAsFarAsWallsAndDoors) {
  EXPECT_EQ(value_of("in_area(vec(3.5, 2.5), 'Kitchen')"), 1);
  EXPECT_EQ(value_of("in_area(vec(4.5, 1.5), 'Kitchen')"), 0);
  EXPECT_EQ(value_of("in_area(vec(5.5, 1.5), 'Kitchen')"), 0);
  EXPECT_EQ(value_of("in_area(vec(-1e30, 1e30), 'Kitchen')"), 0);
}

TEST(Places, OverlapAndTheSmallestComesFirst) {
  EXPECT_EQ(value_of("area_at(vec(6.5, 1.5)) == 'Bunks' and in_area(vec(6.5, 1.5), 'Indoors')"), 1);
  EXPECT_EQ(value_of("light_at(place('Kitchen'))"), 0.25);
  EXPECT_EQ(value_of("light_at(place('Bunks'))"), 0.5);
  EXPECT_EQ(value_of("light_at(place('Exit'))"), 1);
}

TEST(Places, AreDrawnInCellsAndGivenInMetres) {
  EXPECT_EQ(value_of("place('Exit').x", house + ", cell: 2"), 17);
  EXPECT_EQ(value_of("place('Bunks', 0).x * 10 + place('Bunks', 1).x"), 65 + 7.5);
}

TEST(Places, ALockedDoorCutsOffWhatIsBehindIt) {
  EXPECT_EQ(value_of("reachable(place('Kitchen'), place('Bunks'))"), 1);
  EXPECT_EQ(value_of("reachable(place('Kitchen'), place('Exit')) or walkable(place('Gate'))"), 0);
}

TEST(Places, RulesCanUnlockDoorsAndPutOutLights) {
  const Stage stage(join("plugins: {map: {", house, R"yaml(}, tables: {
      rules: {raid: {do: doors.Gate.locked = false; map.light = 0.125; areas.Kitchen.light = 0}},
      outcomes: {way: "reachable(place('Kitchen'), place('Exit'))",
                 light: "light_at(place('Kitchen')) + light_at(place('Exit'))"}}})yaml"));
  EXPECT_EQ(stage.outcomes()["way"].number(), 0);
  stage.step();
  EXPECT_EQ(stage.outcomes()["way"].number(), 1);
  EXPECT_EQ(stage.outcomes()["light"].number(), 0.125);
}

TEST(Drawings, RepeatWithTheirMarks) {
  const std::string block = support::grid({"a#", ".."}) + ", repeat: [3, 2], areas: {Homes: a}";
  EXPECT_EQ(value_of("place('Homes', 1).x * 10 + place('Homes', 1).y", block), 45 + 2.5);
}

TEST(Drawings, FilesReadTheSameAsPeopleSaveThem) {
  const support::Scratch folder;
  for (const char* text : {"type octile\nheight 2\nwidth 3\nmap\n.@G\nS..\n",
                           "\xEF\xBB\xBFtype octile\r\nwidth\t3 \r\nheight 2\r\nmap\r\n.T.  \r\n...\r\n\r\n",
                           ".#.\r...", "\n.#.\n . .\n"}) {
    const Stage stage(map_of(join("file: '", folder.write("a b.map", text), "'")));
    EXPECT_EQ(stage.call("map.path", R"({"from": [0, 0], "to": [2, 0]})")["length"].number(), 4) << text;
  }
}

TEST(Drawings, ALineOfSpacesIsFloorEvenAtTheTop) {
  const Stage stage(map_of(support::grid({"     ", ".#.", "   "})));
  EXPECT_EQ(tumult::Json().value(stage.call("map.picture")["rows"]).text(), R"(["...",".#.","..."])");
}

TEST(Drawings, LieAlongXAndZIfYIsUp) {
  const Stage stage(join("plugins: {agents: {up: y}, map: {", house, R"yaml(}, tables: {outcomes: {
      z: "place('Exit').z", inside: "in_area(vec(1.5, 30, 2.5), 'Kitchen')"}}})yaml"));
  EXPECT_EQ(stage.outcomes()["z"].number(), 4.5);
  EXPECT_EQ(stage.outcomes()["inside"].number(), 1);
}

TEST(Drawings, FaultsInAFileNameTheirLine) {
  const support::Scratch folder;
  const auto fault = [&](const char* text) {
    return errors_of(map_of(join("file: '", folder.write("x.map", text), "'")));
  };
  EXPECT_THAT(fault("type octile\nheight 2\nwidth 3\nmap\n...\n.?.\n"), HasSubstr("x.map:6:2:"));
  EXPECT_THAT(fault("type octile\nheight 2\nwidth 3\nmap\n...\n..\n"), HasSubstr("x.map:6:1: error: the width is 3"));
  EXPECT_THAT(fault("type octile\nheight 3\nwidth 3\nmap\n...\n"), HasSubstr("the height is 3, but 1"));
  EXPECT_THAT(fault("type octile\nheight -2\nwidth 3\nmap\n"), HasSubstr("x.map:2:1:"));
  EXPECT_THAT(fault("type octile\nheight 99999999\nwidth 99999999\nmap\n.\n"), HasSubstr("at most 4096"));
  EXPECT_THAT(fault("...\n.\t.\n"), HasSubstr("x.map:2:2: error: line 2 of the map has a tab"));
  EXPECT_THAT(fault("...\n..q\n"), HasSubstr("x.map:2:3: error: `q` at [2, 1] means nothing"));
  EXPECT_THAT(fault(" \n"), HasSubstr("the map is empty"));
}

TEST(Drawings, FaultsInNamesAreRefused) {
  const auto fault = [](const char* more) { return errors_of(map_of(join("grid: 'aa.#', areas: {A: a}, ", more))); };
  EXPECT_THAT(fault("points: {P: a}"), HasSubstr("a point is one cell"));
  EXPECT_THAT(fault("points: {P: z}"), HasSubstr("no mark `z`"));
  EXPECT_THAT(fault("points: {P: [3, 0]}"), HasSubstr("`P` has no cell that can be walked on"));
  EXPECT_THAT(fault("points: {P: [4, 0]}"), HasSubstr("from [0, 0] to [3, 0]"));
  EXPECT_THAT(fault("points: {A: [2, 0]}"), HasSubstr("another area, point or door is called `A`"));
  EXPECT_THAT(fault("routes: {R: [A, Bee]}"), HasSubstr("Bee"));
  EXPECT_THAT(fault("routes: {R: []}"), HasSubstr("at least one stop"));
  EXPECT_THAT(fault("repeat: [2000, 1]"), HasSubstr("at most 4096"));
  EXPECT_THAT(errors_of(map_of("grid: '+.', repeat: [1000, 501]")), HasSubstr("at most 500000 doors"));
  EXPECT_THAT(errors_of(map_of("")), HasSubstr("either `grid` or `file`"));
  EXPECT_THAT(refusal([] { value_of("place('Kitchn').x"); }), HasSubstr("did you mean `Kitchen`"));
  EXPECT_THAT(refusal([] { value_of("area_at(vec(1, 1)) == 'Kitchn'"); }), HasSubstr("did you mean `Kitchen`"));
}

TEST(Commands, RefuseWhatIsNotOnTheMap) {
  const Stage stage(map_of(house));
  const auto refused = [&](const char* method, const char* params) {
    return refusal([&] { stage.call(method, params); });
  };
  EXPECT_THAT(refused("map.path", R"({"from": [9, 0], "to": "Exit"})"), HasSubstr("off the map"));
  EXPECT_THAT(refused("map.path", R"({"from": [1], "to": "Exit"})"), HasSubstr("[x, y]"));
  EXPECT_THAT(refused("map.door", R"({"door": "Exit"})"), HasSubstr("`Exit`"));
  EXPECT_THAT(refused("map.door", R"({"door": [8, 4]})"), HasSubstr("no door there"));
  EXPECT_THAT(refused("map.door", R"({"door": "Gate", "open": true})"), HasSubstr("is locked"));
}

TEST(Doors, KeepTheirStateByNameWhenTheMapIsPatched) {
  const Stage old(map_of("grid: '.a.b.c', doors: {A: {at: a}, B: {at: b}, C: {at: c}}"));
  old.call("map.door", R"({"door": "B", "locked": true})");
  const Stage patched(map_of("grid: '.b.d.', doors: {B: {at: b}, D: {at: d, open: true}}"));
  patched.load(old.save());
  EXPECT_EQ(patched.table("doors").rows(), 2);
  EXPECT_TRUE(patched.get<bool>("doors", "locked", patched.named("doors", "B")));
  EXPECT_TRUE(patched.get<bool>("doors", "open", patched.named("doors", "D")));
  EXPECT_EQ(patched.call("map.picture")["rows"].at(0).text(), ".X./.");
}

TEST(Doors, AndAreasKeepTheirIdsAndAUsersColumnsWhenTheyAreReordered) {
  const auto with = [](const char* named) {
    return join("plugins: {map: {grid: 'xA..Vy', ", named, R"yaml(}, tables: {tables: {doors: {columns: {health: 100}}},
        outcomes: {light: "light_at(place('X')) + light_at(place('Y'))", way: "reachable(vec(2.5, 0.5), place('Y'))"}}})yaml");
  };
  const Stage old(with("doors: {Cellar: {at: A}, Vault: {at: V}}, areas: {X: x, Y: y}"));
  const tumult::Id cellar = old.named("doors", "Cellar");
  old.set("doors", "health", cellar, 7.0F);
  old.set("doors", "locked", cellar, true);
  old.set("areas", "light", old.named("areas", "X"), 0.25F);
  const Stage patched(with("doors: {Vault: {at: V}, Cellar: {at: A}}, areas: {Y: {marks: y, light: 0.5}, X: x}"));
  patched.load(old.save());
  EXPECT_EQ(patched.named("doors", "Cellar"), cellar);
  EXPECT_EQ(patched.get<float>("doors", "health", cellar), 7);
  EXPECT_EQ(patched.call("map.picture")["rows"].at(0).text(), ".X..+.");
  EXPECT_EQ(patched.outcomes()["light"].number(), 0.75);
  EXPECT_EQ(patched.outcomes()["way"].number(), 1);
}

class Nearby : public testing::Test {
 protected:
  Stage stage{R"(
plugins:
  map: {grid: "........#..."}
  tables:
    tables:
      agents:
        columns: {side: 0, foes: 0, heard: 0, foe: id of agents}
        rows:
          - {name: Me, position: [6.5, 0.5, 0], tree: Look}
          - {name: Friend, position: [5.5, 0.5, 0]}
          - {name: Far, position: [0.5, 0.5, 0], side: 1}
          - {name: Foe, position: [2.5, 0.5, 0], side: 1}
          - {name: Dead, position: [7.5, 0.5, 0], side: 1, alive: false}
          - {name: Hidden, position: [9.5, 0.5, 0], side: 1}
  trees:
    xml: |
      <root BTCPP_format="4"><BehaviorTree ID="Look"><Sequence>
        <FindNearest where="side != seeker.side" found="{foe}"/>
        <CountNear where="side != seeker.side" count="{foes}"/>
        <CountNear within="4" seen="false" count="{heard}"/>
      </Sequence></BehaviorTree></root>)"};
};

TEST_F(Nearby, LeavesOutTheSeekerTheDeadAndThoseBehindWalls) {
  stage.step();
  EXPECT_EQ(stage.get<tumult::Id>("agents", "foe"), stage.named("agents", "Foe"));
  EXPECT_EQ(stage.get<float>("agents", "foes"), 2);
  EXPECT_EQ(stage.get<float>("agents", "heard"), 3);
}

TEST_F(Nearby, TheCommandListsTheNearestFirst) {
  const tumult::Document near = stage.call("map.near", R"({"position": [9, 0.5], "within": 2})");
  ASSERT_EQ(near.size(), 2);
  EXPECT_EQ(near.at(0)["id"].id(), stage.named("agents", "Hidden"));
  EXPECT_EQ(near.at(1)["distance"].number(), 1.5);
}

TEST(Drawings, OneThatCannotBeReadIsTheOnlyError) {
  const support::Scratch folder;
  const auto errors = [](const std::string& map) {
    return errors_of(join("plugins: {map: {", map, R"yaml(, points: {Exit: E}, light: 1},
        tables: {outcomes: {x: "place('Exit').x"}}})yaml"));
  };
  for (const std::string& file :
       {std::string("lost.txt"), std::string("lost.tmx"), std::string("lost.tmj"), folder.write("tab.txt", "E\t."),
        folder.write("empty.txt", ""), folder.write("empty.tmj", ""), folder.write("cut.tmj", "{\"width\": ["),
        folder.write("cut.tmx", "<map>")}) {
    const std::string told = errors(join("file: '", file, "'"));
    EXPECT_THAT(told, HasSubstr(file.substr(file.size() - 7)));
    EXPECT_EQ(told.find('\n'), std::string::npos) << told;
  }
  EXPECT_THAT(errors("fiel: map.txt"), HasSubstr("did you mean `file`"));
}

}  // namespace

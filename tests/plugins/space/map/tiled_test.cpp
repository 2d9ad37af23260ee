// Maps from the editor Tiled.
#include <gmock/gmock.h>

#include <support/scratch.hpp>
#include <tumult/testing.hpp>

#include "support/patterns.hpp"

namespace {

using testing::HasSubstr;
using tumult::join;
using tumult::testing::Stage;

class Tiled : public testing::Test {
 protected:
  /// A map of 4 by 3 tiles of 16 pixels.
  static std::string tmx(const std::string& inside, const std::string& more = "orientation='orthogonal'") {
    return join("<?xml version='1.0'?>\n<map ", more, " width='4' height='3' tilewidth='16' tileheight='16'>\n", inside,
                "</map>");
  }
  static std::string layer(const std::string& csv) {
    return join("<layer name='Ground'><data encoding='csv'>", csv, "</data></layer>");
  }
  static std::string objects(const std::string& inside) {
    return join("<objectgroup name='Things'>", inside, "</objectgroup>");
  }

  std::string scenario(const std::string& map, const std::string& settings, const std::string& others = "") const {
    return join("plugins: {map: {file: '", folder.write(map.starts_with('{') ? "m.tmj" : "m.tmx", map), "', ", settings,
                "}, ", others, "}");
  }
  /// The map's lines, with slashes between.
  std::string drawn(const std::string& map, const std::string& settings) const {
    const tumult::Document picture = Stage(scenario(map, settings)).call("map.picture");
    std::string text;
    for (const tumult::Value line : picture["rows"]) text += join(text.empty() ? "" : "|", line.text());
    return text;
  }
  std::string errors(const std::string& map, const std::string& settings = "walls: {layer: Ground}") const {
    return tumult::testing::errors_of(scenario(map, settings));
  }
  std::string warnings(const std::string& map, const std::string& settings) const {
    const Stage stage(scenario(map, settings));
    return tumult_warnings(stage.raw());
  }

  support::Scratch folder;
};

TEST_F(Tiled, EveryEncodingGivesTheSameWalls) {
  for (const char* data :
       {"<data encoding='csv'>\r\n0,1,0,0,\r\n0,2147483649,0,0,\r\n0,0,0,1\r\n</data>",
        "<data encoding='base64'>\n AAAAAAEAAAAAAAAAAAAAAAAAAAABAACAAAAAAAAAAAAAAAAAAAAAAAAAAAABAAAA\n</data>",
        "<data encoding='base64' compression='zlib'>eJxjYGBgYGRABUB+AwMWAFIHAAz8AIQ=</data>",
        "<data encoding='base64' compression='gzip'>H4sIAAAAAAACA2NgYGBgZEAFQH4DAxYAUgcAPCCDzDAAAAA=</data>"}) {
    EXPECT_EQ(
        drawn(tmx(join("<group name='G'><layer name='W' visible='0'>", data, "</layer></group>")), "walls: {layer: W}"),
        ".#..|.#..|...#")
        << data;
  }
  EXPECT_EQ(drawn(R"({"orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": [
      {"type": "group", "name": "G", "layers": [{"type": "tilelayer", "name": "W", "data": [0, 7]}]}]})",
                  "walls: {layer: G}"),
            ".#");
}

TEST_F(Tiled, AnInfiniteMapIsAsLargeAsItsChunks) {
  const auto chunked = [](const char* x) {
    return tmx(join("<layer name='Ground'><data encoding='csv'><chunk x='", x,
                    "' y='0' width='2' height='1'>0,1</chunk></data></layer>"),
               "orientation='orthogonal' infinite='1'");
  };
  EXPECT_EQ(drawn(chunked("4"), "walls: {layer: Ground}"), ".....#");
  EXPECT_THAT(errors(chunked("-16")), HasSubstr("turn off Infinite"));
}

TEST_F(Tiled, WallsComeFromPropertiesTypesAndShapesOfAnExternalTileset) {
  folder.write("sets/a.tsx", R"(<tileset tilewidth="16" tileheight="16">
    <tile id="0"><properties><property name="collides" value="true"/></properties></tile>
    <tile id="1" class="Water"><properties><property name="collides" type="bool" value="false"/></properties></tile>
    <tile id="2"><objectgroup><object x="0" y="8" width="16" height="8"/></objectgroup></tile></tileset>)");
  const std::string map =
      tmx(join("<tileset firstgid='5' source='sets/a.tsx'/>", layer("5,6,7,8, 0,0,0,0, 1073741829,0,0,0")));
  EXPECT_EQ(drawn(map, "walls: {property: collides}, barriers: {type: Water}"), "#=..|....|#...");
  EXPECT_EQ(drawn(map, "walls: {shapes: true}, costs: {Water: 3}"), ".:#.|....|....");
}

TEST_F(Tiled, ObjectsCoverTheCellsWhoseMiddlesTheyHold) {
  const auto wall = [&](const char* object) {
    return drawn(tmx(join("<tileset firstgid='1'/>", objects(object))), "walls: {type: W}");
  };
  EXPECT_EQ(wall("<object type='W' x='14.5' y='-3' width='30' height='20'/>"), ".##.|....|....");
  EXPECT_EQ(wall("<object class='W' x='0' y='0'><polygon points='0,0 50,0 0,50'/></object>"), "###.|##..|#...");
  EXPECT_EQ(wall("<object type='W' x='32' y='0' width='48' height='16' rotation='90'/>"), ".#..|.#..|.#..");
  EXPECT_EQ(wall("<object type='W' gid='1' x='16' y='32' width='16' height='16'/>"), "....|.#..|....");
}

TEST_F(Tiled, WhatAGridCannotHoldIsNamed) {
  const std::string thin = tmx(objects("<object type='W' x='17' y='0' width='2' height='32'/>"));
  EXPECT_EQ(drawn(thin, "walls: {type: W}"), ".#..|.#..|....");
  EXPECT_THAT(warnings(thin, "walls: {type: W}"), HasSubstr("no walls along a cell's edge"));
  for (const char* points : {"0,0 16,0 16,17 64,17 64,19 0,19", "0,19 64,19 64,17 16,17 16,0 0,0"}) {
    const std::string armed =
        tmx(objects(join("<object type='W' x='0' y='0'><polygon points='", points, "'/></object>")));
    EXPECT_EQ(drawn(armed, "walls: {type: W}"), "#...|.###|....");
    EXPECT_THAT(warnings(armed, "walls: {type: W}"), HasSubstr("no walls along a cell's edge"));
  }
  EXPECT_THAT(warnings(tmx(objects(R"(<object type="door" width="16" height="16"><properties>
      <property name="lokced" value="true"/></properties></object>)")),
                       "walls: {}"),
              HasSubstr("`doors` has no column `lokced`"));
  const std::string ledge =
      tmx(join(R"(<tileset firstgid="1"><tile id="0"><properties><property name="one_way" value="1"/></properties>
      <objectgroup><object width="16" height="2"/></objectgroup></tile></tileset>)",
               layer("1,0,0,0,0,0,0,0,0,0,0,0")));
  EXPECT_THAT(warnings(ledge, "walls: {shapes: true}"),
              testing::AllOf(HasSubstr("`one_way` has no effect"), HasSubstr("miss its middle")));
  EXPECT_THAT(errors(tmx("", "orientation='hexagonal'")), HasSubstr("only an orthogonal one"));
}

TEST_F(Tiled, ObjectsBecomePlacesDoorsRoutesAndRows) {
  folder.write("guard.tx", R"(<template><object type="Guard" width="16" height="16"><properties>
      <property name="pay" value="3"/><property name="tree" value="Watch"/></properties></object></template>)");
  const std::string map = tmx(join(layer("0,1,0,0, 0,1,0,0, 0,1,0,1"), objects(R"(
    <object id="1" name="Gate" type="Door" x="16" y="16" width="16" height="16"><properties>
      <property name="locked" value="true"/><property name="health" value="7"/></properties></object>
    <object id="2" name="Bed" x="0" y="0" width="16" height="16"/><object id="3" name="Bed" x="48" y="0" width="16" height="16"/>
    <object id="4" name="Sign" x="56" y="44"><point/></object><object id="5" type="Well" x="40" y="40"><point/></object>
    <object id="6" name="Round" x="40" y="8"><polyline points="0,0 0,32"/></object>
    <object id="7" name="Ada" template="guard.tx" x="32" y="16"><properties><property name="pay" value="12.5"/>
      <property name="post" type="object" value="1"/></properties></object>)")));
  const Stage stage(
      scenario(map, "walls: {layer: Ground}, cell: 2, rows: {Guard: {archetype: Guard}}", R"yaml(movement: {},
      trees: {xml: '<root BTCPP_format="4"><BehaviorTree ID="Watch"><Patrol route="Round"/></BehaviorTree></root>'},
      tables: {tables: {agents: {columns: {pay: 0, armed: false, post: id of doors}}, doors: {columns: {health: 100}}},
        archetypes: {Guard: {set: {armed: true}}},
        outcomes: {beds: "place('Bed', 1).x - place('Bed', 0).x", sign: "walkable(place('Sign'))", well: "place('Well').y",
          gate: "doors.Gate.locked ? doors.Gate.health : 0", ada: "agents.Ada.armed ? agents.Ada.pay + agents.Ada.post.health : 0"}})yaml"));
  EXPECT_EQ(tumult::Json().value(stage.outcomes()).text(), R"({"ada":19.5,"beds":6,"gate":7,"sign":1,"well":5})");
  EXPECT_EQ(stage.get<tumult::Vec3>("agents", "position"), (tumult::Vec3{5, 3, 0}));
}

TEST_F(Tiled, AnObjectOffTheMapBecomesNoRow) {
  const std::string map = tmx(objects(R"(<object type="Guard" x="-200" y="900"><point/></object>
      <object type="Guard" x="24" y="24"><point/></object>)"));
  const Stage stage(scenario(map, "walls: {}, rows: {Guard: {table: agents}}", "agents: {}"));
  EXPECT_EQ(stage.table("agents").rows(), 1U);
  EXPECT_THAT(tumult_warnings(stage.raw()), HasSubstr("this object is off the map, so it is left out"));
}

TEST_F(Tiled, APropertyIsCheckedAgainstItsColumnsSet) {
  const std::string map = tmx(objects(R"(<object type="Door" width="16" height="16"><properties>
      <property name="made_of" value="stele"/></properties></object>)"));
  const std::string columns = "tables: {tables: {doors: {columns: {made_of: one of wood|steel}}}}";
  EXPECT_THAT(tumult::testing::errors_of(scenario(map, "walls: {}", columns)),
              support::HasPattern("m.tmx:[0-9]+:[0-9]+: error: .*did you mean `steel`"));
}

TEST_F(Tiled, APropertyMaySetAVector) {
  for (const char* typed : {"3,-1.5", "[3, -1.5]"}) {
    const std::string map = tmx(objects(join(R"(<object type="Door" width="16" height="16"><properties>
        <property name="swing" value=")",
                                             typed, R"("/></properties></object>)")));
    const Stage stage(scenario(map, "walls: {}", "tables: {tables: {doors: {columns: {swing: vec2}}}}"));
    EXPECT_EQ(stage.get<tumult::Vec2>("doors", "swing"), (tumult::Vec2{3, -1.5}));
  }
}

TEST_F(Tiled, MistakesNameTheirPlaceAndCause) {
  const std::string good = tmx(layer("0,0,0,0,0,0,0,0,0,0,0,0"));
  EXPECT_THAT(errors(good, "walls: {layer: Gruond}"), HasSubstr("did you mean `Ground`"));
  EXPECT_THAT(errors(good, ""), HasSubstr("Its layers are `Ground`"));
  EXPECT_THAT(errors(tmx(layer("0,0"))), support::HasPattern("m.tmx:3:[0-9]+: .*should hold 12 tiles, but holds 2"));
  EXPECT_THAT(errors(tmx("<layer><data encoding='base64' compression='zstd'>AA</data></layer>")), HasSubstr("`zstd`"));
  EXPECT_THAT(errors(tmx("<layer><data encoding='base64' compression='zlib'>AAAA</data></layer>")),
              HasSubstr("damaged"));
  EXPECT_THAT(errors(tmx("<tileset firstgid='1' source='lost.tsx'/>")), HasSubstr("lost.tsx"));
  EXPECT_THAT(errors(tmx("<layer>")), HasSubstr("not well-formed"));
  EXPECT_THAT(errors("<map orientation='orthogonal' width='99999' height='9' tilewidth='1' tileheight='1'/>"),
              HasSubstr("from 1 to 4096"));
}

}  // namespace

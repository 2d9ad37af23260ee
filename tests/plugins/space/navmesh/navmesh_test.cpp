// Levels baked from geometry: storeys, doors, links, costs, tiles and sight.
#include <gmock/gmock.h>

#include <cstring>
#include <random>
#include <support/crowd.hpp>
#include <support/obj.hpp>
#include <support/replay.hpp>
#include <support/scratch.hpp>
#include <tumult/paths.hpp>
#include <tumult/unstable/base64.hpp>

namespace {

using support::Crowd;
using support::Obj;
using testing::HasSubstr;
using tumult::distance;
using tumult::join;
using tumult::Vec3;
using tumult::testing::Stage;

/// A yard, a ramp up from its east side, and a balcony back over it.
const Obj storeys = Obj()
                        .floor(0, 0, 8, 8)
                        .face({{8, 0, 0}, {14, 0, 3}, {14, 2, 3}, {8, 2, 0}})
                        .floor(14, 0, 16, 8, 3)
                        .floor(0, 6, 14, 8, 3);
/// Two rooms, with a doorway at each end of the wall between them.
const Obj two_rooms = Obj().floor(0, 0, 12, 10).named("Screen").wall({6, 2}, {6, 8});
const std::string both_doors = "doors: {North: {box: [6, 0, 0, 6, 2, 2]}, South: {box: [6, 8, 0, 6, 10, 2]}}";

class Navmesh : public testing::Test {
 protected:
  std::string level(const Obj& obj, const std::string& more = "") const {
    return join("navmesh: {file: '", folder.write("level.obj", obj.text), "', ", more, "}");
  }
  Stage world(const Obj& obj, const std::string& more = "") const {
    return Stage(join("plugins: {", level(obj, more), "}"));
  }
  std::string errors(const Obj& obj, const std::string& more = "") const {
    return tumult::testing::refusal([&] { world(obj, more); });
  }
  /// Negative if there is no way.
  static double length(const Stage& stage, const Vec3& from, const Vec3& to) {
    const tumult::Document path = stage.call("navmesh.path", join(R"({"from":)", tumult::Json().list(from).text(),
                                                                  R"(,"to":)", tumult::Json().list(to).text(), "}"));
    return path["length"] ? path["length"].number() : -1;
  }
  double value_of(const std::string& expression, const Obj& obj, const std::string& more = "") const {
    return Stage(join("plugins: {", level(obj, more), ", tables: {outcomes: {it: \"", expression, "\"}}}"))
        .outcomes()["it"]
        .number();
  }

  /// The setting `baked` for a level of one tile, after `edit(first corner's x, is a link, flags, area and type)` has
  /// been at each polygon, as a game's own bake may have been.
  template <class Edit>
  std::string baked_with(const Obj& obj, const std::string& more, const Edit& edit) const {
    // Where Detour keeps these, in a set and in a polygon.
    constexpr std::size_t polygon_count_at = 72;
    constexpr std::size_t vertex_count_at = 76;
    constexpr std::size_t vertices_at = 148;
    constexpr std::size_t polygon_size = 32;
    std::string bytes = *tumult::base64::decode(world(obj, more).call("navmesh.tiles")["data"].text());
    const auto byte_at = [&](std::size_t at) { return std::size_t{static_cast<unsigned char>(bytes[at])}; };
    for (std::size_t index = 0; index < byte_at(polygon_count_at); ++index) {
      const std::size_t polygon = vertices_at + sizeof(Vec3) * byte_at(vertex_count_at) + polygon_size * index;
      float x = 0;
      std::memcpy(&x, &bytes[vertices_at + sizeof(Vec3) * byte_at(polygon + 4)], sizeof(x));
      edit(x, byte_at(polygon + 30) == 2, bytes[polygon + 28], bytes[polygon + 31]);
    }
    return join("baked: '", folder.write("game.bin", bytes), "'");
  }

  support::Scratch folder;
};

TEST_F(Navmesh, AWalkerReachesTheStoreyOverheadWithItsFeetOnTheGround) {
  for (const double radius : {0.0, 0.3}) {
    Crowd crowd(level(storeys), {{{2, 7, 0}, {2, 7, 3}}}, "200ms", radius);
    crowd.check = [](const Vec3& at) {
      const float on_ramp = std::clamp((at[0] - 8) / 2, 0.0F, 3.0F);
      ASSERT_TRUE(std::abs(at[2] - on_ramp) < 0.25 || (at[1] > 6 && std::abs(at[2] - 3) < 0.25))
          << at[0] << " " << at[2];
    };
    EXPECT_TRUE(crowd.all_arrive(30));
    EXPECT_LT(distance(crowd.position(0), {2, 7, 3}), 0.1);
  }
}

TEST_F(Navmesh, TheAgentsSizeSlopeAndStepDecideWhereItCanGo) {
  EXPECT_LT(length(world(storeys, "slope: 20"), {2, 7, 0}, {2, 7, 3}), 0);
  EXPECT_LT(length(world(two_rooms, "radius: 1.2"), {3, 5, 0}, {9, 5, 0}), 0);
  const Obj kerb = Obj().floor(0, 0, 3, 3).floor(3, 0, 6, 3, 0.3F);
  EXPECT_NEAR(length(world(kerb), {1, 1, 0}, {5, 1, 0.3F}), 4, 0.1);
  EXPECT_LT(length(world(kerb, "step: 0.2"), {1, 1, 0}, {5, 1, 0.3F}), 0);
}

TEST_F(Navmesh, AWalkerOpensADoorAndGoesRoundOneThatIsLocked) {
  for (const double radius : {0.0, 0.3}) {
    Crowd crowd(level(two_rooms, both_doors), {{{2, 3, 0}, {10, 3, 0}}}, "200ms", radius);
    crowd.run(1);
    crowd.call("map.door", R"({"door": "North", "locked": true})");
    EXPECT_TRUE(crowd.step_until([&] { return crowd.get<bool>("doors", "open", crowd.named("doors", "South")); }, 40));
    EXPECT_TRUE(crowd.all_arrive(10));
    crowd.call("map.door", R"({"door": "South", "locked": true})");
    EXPECT_LT(length(crowd, {2, 3, 0}, {10, 3, 0}), 0);
  }
}

TEST_F(Navmesh, CrowdsPassEachOtherInADoorway) {
  std::vector<Crowd::Trip> trips;
  for (const float y : {1.0F, 2.0F, 3.0F, 4.0F, 5.0F}) {
    trips.push_back({{2, y, 0}, {9, y, 0}});
    trips.push_back({{8, y, 0}, {1, y, 0}});
  }
  Crowd crowd(level(Obj().floor(0, 0, 10, 6).wall({5, 0}, {5, 2.2F}).wall({5, 3.8F}, {5, 6})), trips);
  EXPECT_TRUE(crowd.all_arrive(40));
  EXPECT_GE(crowd.closest, 0.599);
}

TEST_F(Navmesh, AJumpIsTakenOneWayAndIsFinishedEvenIfTheWalkIsStopped) {
  const std::string ledge = level(Obj().floor(0, 0, 4, 4, 3).floor(5, 0, 9, 4),
                                  "links: {Drop: {from: [3.5, 2, 3], to: [6, 2, 0], both_ways: false}}");
  for (const double radius : {0.0, 0.3}) {
    Crowd crowd(ledge, {{{1, 2, 3}, {8, 2, 0}}}, "100ms", radius);
    EXPECT_LT(length(crowd, {8, 2, 0}, {1, 2, 3}), 0);
    ASSERT_TRUE(crowd.step_until([&] { return crowd.position(0)[2] < 2; }, 40));
    crowd.call("movement.stop", join(R"({"agent":)", tumult::Json().value(crowd.id(0)).text(), "}"));
    crowd.run(3);
    EXPECT_LT(distance(crowd.position(0), {6, 2, 0}), 0.2);
    crowd.send(0, {8, 2, 0});
    EXPECT_TRUE(crowd.all_arrive(3));
  }
}

TEST_F(Navmesh, PathsGoRoundCostlyGround) {
  const Obj field = Obj().floor(0, 0, 12, 10);
  EXPECT_NEAR(length(world(field), {1, 2, 0}, {11, 2, 0}), 10, 0.01);
  EXPECT_GT(length(world(field, "areas: {Bog: {box: [4, 0, 0, 8, 7, 1], cost: 10}}"), {1, 2, 0}, {11, 2, 0}), 15);
}

TEST_F(Navmesh, SomeoneWhoStoppedAtTheTopOfALadderMakesWay) {
  const std::string loft =
      level(Obj().floor(0, 0, 12, 8).floor(0, 0, 6, 8, 3), "links: {Ladder: {from: [7, 4, 0], to: [5, 4, 3]}}");
  for (const char* tick : {"16667us", "100ms", "250ms", "1s"}) {
    for (const float y : {1.0F, 4.0F, 6.0F}) {
      Crowd crowd(loft, {{{8, 4, 0}, {5, 4, 3}}, {{1, y, 3}, {1, y, 3}}}, tick);
      ASSERT_TRUE(crowd.all_arrive(10));
      crowd.send(1, {10, 4, 0});
      EXPECT_TRUE(crowd.all_arrive(15)) << tick << " " << y;
    }
  }
}

TEST_F(Navmesh, ABoxThatEndsAtTheCeilingLeavesTheStoreyAboveAlone) {
  const Obj floors = Obj().floor(0, 0, 12, 4).floor(0, 0, 12, 4, 3);
  for (const char* top : {"2.8", "3"}) {
    const auto doors = [&](const char* low, const char* high) {
      return world(floors, join("doors: {Low: {box: [6, 0, 0, 6, 4, ", top, "], locked: ", low,
                                "}, High: {box: [6, 0, 3, 6, 4, 6], locked: ", high, "}}"));
    };
    EXPECT_LT(length(doors("false", "true"), {2, 2, 3}, {10, 2, 3}), 0) << top;
    EXPECT_GT(length(doors("true", "false"), {2, 2, 3}, {10, 2, 3}), 0) << top;
    EXPECT_LT(length(doors("true", "false"), {2, 2, 0}, {10, 2, 0}), 0) << top;
  }
  const auto cellar = [](const char* top) {
    return join("areas: {Cellar: {box: [2, 0, 0, 8, 4, ", top, "], light: 0}}");
  };
  EXPECT_EQ(value_of("light_at(vec(4, 2, 3))", floors, cellar("2.8")), 1);
  EXPECT_EQ(world(floors, cellar("2.8")).warnings() + world(floors, cellar("5")).warnings(), "");
  EXPECT_THAT(world(floors, cellar("3")).warnings(), HasSubstr("`Cellar` ends at the floor of the storey above"));
}

TEST_F(Navmesh, ThereIsNoGroundInsideASolidThingButThereIsInARoom) {
  const std::string inside = "walkable(vec(6, 6, 0))";
  const Obj rack = Obj().floor(0, 0, 12, 12).block(4, 4, 8, 8, 2.5F);
  EXPECT_EQ(value_of(inside, rack), 0);
  EXPECT_EQ(value_of(inside, Obj(rack).floor(4, 4, 8, 8)), 0) << "with an underside";
  EXPECT_EQ(value_of("walkable(vec(6, 6, 2.5)) and walkable(vec(3, 6, 0))", rack), 1);
  EXPECT_EQ(value_of(inside, rack, "points: {Cell: [5, 5, 0]}"), 1) << "named";
  EXPECT_EQ(value_of(inside, rack, "areas: {Cell: {box: [3.9, 3.9, 0, 8.1, 8.1, 2]}}"), 1) << "an area round it";
  EXPECT_EQ(value_of(inside, Obj(rack).block(4.2F, 4.2F, 4.8F, 4.8F, 1)), 1) << "furnished";
  EXPECT_EQ(value_of(inside, Obj().block(4, 4, 8, 8, 2.5F).floor(4, 4, 8, 8)), 1) << "the whole level";
  EXPECT_EQ(value_of(inside, Obj(rack).block(-5, -5, 20, 20, 30)), 0) << "under a sky";
  EXPECT_EQ(value_of("walkable(vec(1, 1, 0))", Obj(rack).block(-5, -5, 20, 20, 30)), 1) << "under a sky";
  const Obj shed =
      Obj().floor(0, 0, 12, 12).wall({4, 4}, {8, 4}).wall({8, 4}, {8, 8}).wall({8, 8}, {4, 8}).floor(4, 4, 8, 8, 3);
  EXPECT_EQ(value_of(inside, shed), 1) << "open on one side";
}

TEST_F(Navmesh, AnAreasPointsAreNotOnTopOfACrateUnlessThereIsAWayUp) {
  const Obj dock = Obj().floor(0, 0, 12, 12).block(5, 5, 7, 7, 1);
  const std::string area = "areas: {Dock: {box: [2, 2, 0, 10, 10, 2.5]}}";
  EXPECT_NEAR(value_of("place('Dock').z", dock, area), 0, 0.1);
  EXPECT_NEAR(
      value_of("place('Dock').z", dock, area + ", links: {Up: {from: [4, 6, 0], to: [6, 6, 1], both_ways: false}}"), 1,
      0.1);
  const Obj banks = Obj().floor(0, 0, 5, 12).floor(8, 0, 12, 12);
  EXPECT_GT(value_of("place('Dock', 0.999).x", banks, area), 8) << "a second large island stays";
}

TEST_F(Navmesh, PlacesKnowTheirStorey) {
  const std::string areas = "areas: {Balcony: {box: [0, 6, 3, 8, 8, 5], light: 0.5}}";
  EXPECT_EQ(value_of("in_area(vec(2, 7, 3), 'Balcony') and not in_area(vec(2, 7, 0), 'Balcony') and "
                     "area_at(place('Balcony', 0.3)) == 'Balcony'",
                     storeys, areas),
            1);
  EXPECT_EQ(value_of("light_at(vec(2, 7, 3)) + light_at(vec(2, 7, 0))", storeys, areas), 1.5);
}

TEST_F(Navmesh, WallsFloorsAndClosedDoorsStopSight) {
  EXPECT_EQ(value_of("in_sight(vec(3, 5), vec(9, 5))", two_rooms), 0);
  EXPECT_EQ(value_of("in_sight(vec(3, 5), vec(9, 5))", two_rooms, "see_through: [Screen]"), 1);
  EXPECT_EQ(value_of("in_sight(vec(3, 1), vec(9, 1))", two_rooms), 1);
  EXPECT_EQ(value_of("in_sight(vec(3, 1), vec(9, 1))", two_rooms, both_doors), 0);
  EXPECT_EQ(value_of("not in_sight(vec(2, 7, 0), vec(2, 7, 3)) and in_sight(vec(2, 1, 0), vec(2, 6.5, 3))", storeys),
            1);
}

TEST_F(Navmesh, TilesThatAreUnloadedStopWalkersAndAreSaved) {
  Crowd crowd(level(Obj().floor(0, 0, 12, 4), "tile: 4"), {{{1, 2, 0}, {11, 2, 0}}});
  crowd.run(0.5);
  const std::string whole(crowd.save());
  EXPECT_EQ(crowd.call("navmesh.unload", R"({"box": [4, 0, 0, 8, 4, 0]})")["changed"].integer(), 1);
  const std::string cut(crowd.save());
  crowd.run(0.5);
  EXPECT_EQ(crowd.state(0), TUMULT_WALK_NO_WAY);
  crowd.load(whole);
  EXPECT_TRUE(crowd.all_arrive(8));
  crowd.load(cut);
  EXPECT_LT(length(crowd, {1, 2, 0}, {11, 2, 0}), 0);
  crowd.call("navmesh.load");
  EXPECT_NEAR(length(crowd, {1, 2, 0}, {11, 2, 0}), 10, 0.01);
}

TEST_F(Navmesh, AGameAddsAndReplacesTilesInPlayAndTheyAreSavedAndReplayed) {
  const auto tiles_of = [&](const Obj& obj, const std::string& box) {
    const tumult::Document tiles = world(obj, "tile: 4").call("navmesh.tiles", join(R"({"box": )", box, "}"));
    return join(R"({"data": ")", tiles["data"].text(), R"("})");
  };
  const Obj road = Obj().floor(0, 0, 16, 4);
  const std::string whole = tiles_of(road, "[0, 0, 0, 16, 4, 0]");
  const std::string blocked = tiles_of(Obj(road).wall({6, 0}, {6, 4}), "[4, 0, 0, 8, 4, 0]");
  const tumult::Document none = world(road, "tile: 4").call("navmesh.tiles", R"({"box": [0, 0, 50, 1, 1, 51]})");
  const std::string empty =
      join("navmesh: {baked: '", folder.write("none.bin", *tumult::base64::decode(none["data"].text())),
           "', streamed: true, points: {Inn: [15, 2, 0]}}");
  const auto way = [](const Stage& stage) { return length(stage, {1, 2, 0}, {15, 2, 0}); };

  Crowd crowd(empty, {{{1, 2, 0}, {1, 2, 0}}});
  tumult::succeed(tumult_record(crowd.raw(), folder.path("run").c_str(), 1));
  const std::string bare(crowd.save());
  EXPECT_LT(way(crowd), 0);
  EXPECT_EQ(crowd.call("navmesh.add", whole)["changed"].integer(), 4);
  crowd.call("movement.go", join(R"({"to": "Inn", "agent":)", tumult::Json().value(crowd.id(0)).text(), "}"));
  crowd.run(1);
  const std::string open(crowd.save());
  EXPECT_EQ(crowd.call("navmesh.add", blocked)["changed"].integer(), 1);
  crowd.run(0.2);
  EXPECT_EQ(crowd.state(0), TUMULT_WALK_NO_WAY);
  crowd.load(open);
  EXPECT_TRUE(crowd.all_arrive(10));
  tumult::succeed(tumult_stop_recording(crowd.raw()));
  EXPECT_THAT(support::replayed(folder.path("run"),
                                {.settings = {join("plugins.navmesh.baked='", folder.path("none.bin"), "'")}}),
              HasSubstr(R"("difference":null)"));

  const Crowd elsewhere(empty, {});
  elsewhere.load(open);
  EXPECT_NEAR(way(elsewhere), 14, 0.01);
  elsewhere.call("navmesh.unload");
  EXPECT_EQ(elsewhere.table("navmesh.tile_blocks").rows(), 0);
  crowd.load(bare);
  EXPECT_LT(way(crowd), 0);

  const auto refused = [&](const std::string& params) {
    return tumult::testing::refusal([&] { crowd.call("navmesh.add", params); });
  };
  EXPECT_THAT(refused(tiles_of(Obj().floor(1, 0, 17, 4), "[0, 0, 0, 16, 4, 0]")), HasSubstr("not on this mesh's grid"));
  EXPECT_THAT(refused(R"({"data": "no!"})"), HasSubstr("not base64"));
  EXPECT_THAT(refused(whole.substr(0, 400) + R"("})"), HasSubstr("damaged"));
}

TEST_F(Navmesh, NoAnswerDependsOnTheOrderInWhichTilesAndLocksCameAndWent) {
  // Pillars in rows make many paths tie.
  Obj hall = Obj().floor(0, 0, 12, 12).wall({6, 2}, {6, 10}).floor(13, 0, 16, 4, 2);
  for (const float x : {2.0F, 4.0F, 8.0F, 10.0F}) {
    for (const float y : {3.0F, 6.0F, 9.0F}) hall.wall({x, y - 0.5F}, {x, y + 0.5F});
  }
  const std::string more = join("tile: 4, voxel: 0.2, cache: '", folder.path("cache"),
                                "', doors: {North: {box: [6, 0, 0, 6, 2, 2]}, South: {box: [6, 10, 0, 6, 12, 2]}}, "
                                "links: {Drop: {from: [14, 2, 2], to: [11, 2, 0], both_ways: false}}");
  const Stage played = world(hall, more);
  std::mt19937 random(1);
  const auto somewhere = [&] {
    const auto x = static_cast<float>(random() % 15 + 1);
    return Vec3{x, static_cast<float>(random() % 11 + 1), x > 12 ? 2.0F : 0.0F};
  };
  int found = 0;
  for (int round = 0; round < 12; ++round) {
    for (int change = 0; change < 6; ++change) {
      const Vec3 at = somewhere();
      const std::string box = tumult::Json().list(std::array{at[0], at[1], at[2], at[0] + 1, at[1] + 1, at[2]}).text();
      played.call("navmesh.unload", join(R"({"box": )", box, "}"));
      if (change == 4) played.call("navmesh.load");
      played.call("map.door", join(R"({"door": ")", change % 2 == 0 ? "North" : "South", R"(", "locked": )",
                                   random() % 3 == 0 ? "true}" : "false}"));
      length(played, at, somewhere());
    }
    const Stage loaded = world(hall, more);
    loaded.load(played.save());
    for (int trip = 0; trip < 30; ++trip) {
      std::string params = join(R"({"from":)", tumult::Json().list(somewhere()).text());
      params += join(R"(,"to":)", tumult::Json().list(somewhere()).text(), "}");
      const tumult::Document path = played.call("navmesh.path", params);
      ASSERT_EQ(tumult::Json().value(path).text(), tumult::Json().value(loaded.call("navmesh.path", params)).text())
          << params;
      found += path["length"] ? 1 : 0;
    }
  }
  EXPECT_GT(found, 100);
  EXPECT_LT(found, 330);
}

TEST_F(Navmesh, ABakeIsTheSameBytesOnEveryPlatform) {
  // A narrow ring is one region with a hole, which Recast would join to its outline by a diagonal that ties.
  const Obj ring = Obj().floor(0, 0, 8, 0.8F).floor(0, 7.2F, 8, 8).floor(0, 0, 0.8F, 8).floor(7.2F, 0, 8, 8);
  const Stage stage = world(ring, "radius: 0, voxel: 0.2");
  for (const float y : {3.0F, 5.0F}) EXPECT_NEAR(length(stage, {0.5, y, 0}, {7.5, y, 0}), 11.2, 0.2);
  EXPECT_EQ(static_cast<tumult_symbol>(tumult::symbol(stage.call("navmesh.tiles")["data"].text())),
            11587368204103693735U);
}

TEST_F(Navmesh, TheCacheKeepsToItsSizeAndSparesOtherFiles) {
  const auto files = [&] {
    return std::distance(std::filesystem::directory_iterator(tumult::to_path(folder.path("cache"))), {});
  };
  const std::string cached = join("cache: '", folder.path("cache"), "'");
  for (const float side : {2.0F, 3.0F}) world(Obj().floor(0, 0, side, side), cached);
  folder.write("cache/town.navmesh", "the user's own");
  EXPECT_EQ(files(), 3);
  world(Obj().floor(0, 0, 4, 4), cached + ", cache_size: 0");
  EXPECT_EQ(files(), 2);
  EXPECT_EQ(folder.read("cache/town.navmesh"), "the user's own");
}

TEST_F(Navmesh, TheCacheLeavesTheDiskAloneWhenTheHostSuppliesTheFiles) {
  const auto read = [](void*, const char*, std::uint64_t* length) -> const void* {
    *length = two_rooms.text.size();
    return two_rooms.text.data();
  };
  const tumult_files archive{sizeof(archive), nullptr, read, nullptr};
  const tumult::World game(
      {.text = join("plugins: {navmesh: {file: /pak/level.obj, cache: '", folder.path("cache"), "'}}"),
       .files = &archive});
  EXPECT_EQ(game.call("navmesh.tiles")["tiles"].integer(), 1);
  EXPECT_FALSE(std::filesystem::exists(tumult::to_path(folder.path("cache"))));
}

TEST_F(Navmesh, TheCacheGivesTheSameMeshEvenIfDamagedAndItsFileLoadsAsBakedTiles) {
  const std::string cached = join("tile: 8, cache: '", folder.path("cache"), "'");
  const auto way_up = [](const Stage& stage) { return length(stage, {2, 7, 0}, {2, 7, 3}); };
  const double baked = way_up(world(storeys, cached));
  const std::string name =
      "cache/" + std::filesystem::directory_iterator(folder.path("cache"))->path().filename().string();
  std::string bytes = folder.read(name);
  EXPECT_EQ(way_up(world(storeys, cached)), baked);
  const auto from_tiles = [&] {
    return Stage(join("plugins: {navmesh: {baked: '", folder.write("game.bin", bytes), "'}}"));
  };
  EXPECT_EQ(way_up(from_tiles()), baked);
  bytes[72] ^= 0x40;  // In the first tile's count of polygons.
  EXPECT_THAT(tumult::testing::refusal(from_tiles), HasSubstr("damaged"));
  folder.write(name, bytes);
  EXPECT_EQ(way_up(world(storeys, cached)), baked);
}

TEST_F(Navmesh, ABakedPolygonWithNoFlagsIsNoGroundForAPlaceOrAStop) {
  const std::string tiles =
      baked_with(Obj().floor(0, 0, 4, 4).floor(6, 0, 10, 4), "", [](float x, bool, char& flags, char&) {
        if (x > 5) flags = 0;
      });
  const auto with = [&](const char* more) { return join("plugins: {navmesh: {", tiles, ", ", more, "}}"); };
  const Stage stage(with("areas: {Yard: {box: [0, 0, 0, 14, 4, 2]}}"));
  EXPECT_GT(stage.call("navmesh.path", R"({"from": [1, 1, 0], "to": "Yard"})")["length"].number(), 0);
  EXPECT_THAT(tumult::testing::errors_of(with("points: {Pit: [8, 2, 0]}")), HasSubstr("`Pit` has no ground"));
  EXPECT_THAT(tumult::testing::errors_of(with("routes: {Round: [[8, 2, 0]]}")), HasSubstr("not on the ground"));
}

TEST_F(Navmesh, ABakedLinkCostsWhatItsAreaIdDoes) {
  const std::string tiles =
      baked_with(Obj().floor(0, 0, 12, 10).wall({6, 0}, {6, 8}), "links: {Vault: {from: [4, 1, 0], to: [8, 1, 0]}}",
                 [](float, bool is_link, char&, char& area) {
                   if (is_link) area = static_cast<char>(area + 3);
                 });
  const auto across = [&](const char* costs) {
    return length(Stage(join("plugins: {navmesh: {", tiles, ", costs: ", costs, "}}")), {3, 1, 0}, {9, 1, 0});
  };
  EXPECT_NEAR(across("{}"), 6, 0.1);
  EXPECT_GT(across("{3: 25}"), 15);
}

TEST_F(Navmesh, TheMonitorIsGivenOneStoreyAtATime) {
  const Stage stage = world(storeys, "areas: {Yard: {box: [0, 0, 0, 8, 8, 2]}, Balcony: {box: [0, 6, 3, 8, 8, 5]}}");
  EXPECT_EQ(tumult::Json().value(stage.call("navmesh.picture")["storeys"]).text(), "[0,3]");
  const tumult::Document upstairs = stage.call("navmesh.picture", R"({"storey": 1})");
  EXPECT_THAT(tumult::Json().value(upstairs["shapes"]).text(),
              testing::AllOf(HasSubstr("polygon"), HasSubstr("Balcony"), testing::Not(HasSubstr("Yard"))));
  EXPECT_EQ(upstairs["heights"].at(0).number(), 1.5);
}

TEST_F(Navmesh, ObjFilesReadAsExportersWriteThem) {
  // A concave face, wound backwards: a fan from its first corner would fill the notch.
  const Obj notched{
      "\xEF\xBB\xBF# a level\r\nmtllib a.mtl\r\nv 0 9 0 1\r\nv\t3 9 0\r\nv 3 3 0\r\nv 6 3 0\r\nv 6 9 0\r\nv 9e0 +9 "
      "0\r\nv 9 0 0\r\n"
      "v 0 0 0 # last\r\nvn 0 0 1\r\ns off\r\nf 1//1 2/1/1 3 4 \\\r\n 5 6 -2 -1"};
  EXPECT_GT(length(world(notched), {1, 8, 0}, {8, 8, 0}), 14);
  const Obj y_up{"v 0 0 0\nv 9 0 0\nv 9 0 9\nv 0 0 9\nf 1 2 3 4\n"};
  EXPECT_THAT(errors(y_up), HasSubstr("agents.up"));
  EXPECT_NEAR(length(Stage(join("plugins: {agents: {up: y}, ", level(y_up), "}")), {1, 0, 1}, {1, 0, 8}), 7, 0.01);
}

TEST_F(Navmesh, ABackslashThatEndsACommentLosesNoLineOfAnObjFile) {
  const Obj square{"v 0 0 0 # from C:\\levels\\\nv 8 0 0\nv 8 8 0\nv 0 8 0\nf 1 2 3\n  # from C:\\levels\\\nf 1 3 4\n"};
  EXPECT_NEAR(length(world(square), {6, 1, 0}, {1, 6, 0}), 7.07, 0.01);
}

TEST_F(Navmesh, MistakesNameTheirPlaceAndCause) {
  EXPECT_THAT(errors({"v 0 0 0\nv 1,5 0 0\n"}), testing::ContainsRegex("level.obj:2:1: .*`1,5` is not a number"));
  EXPECT_THAT(errors({"v 0 0 0\nf 1 2 3\n"}), HasSubstr("`2` is not one of the 1 vertices"));
  EXPECT_THAT(errors({"v 0 0 0\n"}), HasSubstr("no faces"));
  EXPECT_THAT(errors(Obj().floor(0, 0, 90000, 90000)), HasSubstr("needs a larger `voxel`"));
  EXPECT_THAT(errors(two_rooms, "points: {Attic: [2, 2, 9]}"), HasSubstr("`Attic` has no ground"));
  EXPECT_THAT(errors(two_rooms, "links: {Leap: {from: [2, 2, 0], to: [2, 2, 9]}}"),
              HasSubstr("both ends on the ground"));
  EXPECT_THAT(errors(two_rooms, "see_through: [Screan]"), HasSubstr("did you mean `Screen`"));
}

TEST_F(Navmesh, ALevelThatCannotBeReadIsTheOnlyError) {
  for (const std::string& source :
       {std::string("file: lost.obj"), std::string("file: lost.obj, streamed: true"),
        std::string("baked: lost.bin, file: '") + folder.write("good.obj", two_rooms.text) + "'",
        join("file: '", folder.write("cut.obj", "v 0 0"), "'")}) {
    const std::string told = tumult::testing::errors_of(join("plugins: {navmesh: {", source, R"yaml(,
        areas: {Hall: {object: Screen}}}, tables: {outcomes: {x: "place('Hall').x"}}})yaml"));
    EXPECT_THAT(told, testing::AnyOf(HasSubstr("cannot read"), HasSubstr("three numbers")));
    EXPECT_EQ(told.find('\n'), std::string::npos) << told;
  }
}

TEST(NavmeshFigures, TheCompoundsThiefStealsFromUpstairsAndNobodyLacksAWay) {
  int thefts = 0;
  for (const std::string seed : {"2", "3", "4"}) {
    const tumult::World world({.scenario = "compound/two-storeys", .settings = {"seed=" + seed}});
    world.subscribe("movement.no_way");
    float highest = 0;
    for (int second = 0; second < 300; ++second) {
      world.advance(1);
      for (const Vec3& at : world.column<Vec3>("agents", "position").all()) highest = std::max(highest, at[2]);
    }
    EXPECT_TRUE(world.poll().empty()) << seed;
    if (world.outcomes()["stolen"].number() == 0) continue;
    ++thefts;
    EXPECT_NEAR(highest, 3, 0.1) << seed;
  }
  EXPECT_GT(thefts, 0);
}

}  // namespace

// Paths and sight, against plain searches of the same grids.
#include <gmock/gmock.h>

#include <cmath>
#include <queue>
#include <support/drawn.hpp>
#include <tumult/testing.hpp>

namespace {

using support::Drawn;
using tumult::join;
using tumult::testing::Stage;
using Cell = std::array<int, 2>;

Stage on_map(const Drawn& lines) { return Stage(join("plugins: {map: {", support::grid(lines), "}}")); }

tumult::Document ask(const Stage& stage, const char* method, Cell from, Cell to) {
  return stage.call(
      method, join(R"({"from":)", tumult::Json().list(from).text(), R"(,"to":)", tumult::Json().list(to).text(), "}"));
}

/// `X` is a locked door.
bool may_step(const Drawn& lines, Cell from, Cell to) {
  const auto at = [&](int x, int y) {
    return y >= 0 && y < std::ssize(lines) && x >= 0 && x < std::ssize(lines[y]) ? lines[y][x] : '#';
  };
  if (from[0] == to[0] || from[1] == to[1]) return at(to[0], to[1]) == '.' || at(to[0], to[1]) == '+';
  return at(from[0], from[1]) == '.' && at(to[0], to[1]) == '.' && at(from[0], to[1]) == '.' &&
         at(to[0], from[1]) == '.';
}

std::vector<std::vector<double>> dijkstra(const Drawn& lines, Cell from) {
  std::vector lengths(lines.size(), std::vector<double>(lines[0].size(), -1));
  std::priority_queue<std::pair<double, Cell>> frontier;
  for (frontier.emplace(0, from); !frontier.empty();) {
    const auto [negated, cell] = frontier.top();
    frontier.pop();
    if (lengths[cell[1]][cell[0]] >= 0) continue;
    lengths[cell[1]][cell[0]] = -negated;
    for (int way = 0; way < 9; ++way) {
      const Cell next{cell[0] + way % 3 - 1, cell[1] + way / 3 - 1};
      if (!may_step(lines, cell, next) || lengths[next[1]][next[0]] >= 0) continue;
      frontier.emplace(negated - (way % 2 == 0 ? std::sqrt(2) : 1), next);
    }
  }
  return lengths;
}

/// Negative if a step is not allowed.
double walked(const Drawn& lines, Cell from, Cell to, tumult::Value points) {
  double length = 0;
  for (const tumult::Value point : points) {
    const Cell turn{static_cast<int>(point.at(0).integer()), static_cast<int>(point.at(1).integer())};
    const Cell step{std::clamp(turn[0] - from[0], -1, 1), std::clamp(turn[1] - from[1], -1, 1)};
    for (; from != turn; length += std::hypot(step[0], step[1])) {
      const Cell next{from[0] + step[0], from[1] + step[1]};
      if (!may_step(lines, std::exchange(from, next), next)) return -1;
    }
  }
  return from == to ? length : -1;
}

Cell any_cell(const Drawn& lines, std::mt19937& random) {
  return {static_cast<int>(random() % lines[0].size()), static_cast<int>(random() % lines.size())};
}

void lock_some_doors(const Stage& stage, Drawn& lines, std::mt19937& random) {
  for (int y = 0; y < std::ssize(lines); ++y) {
    for (int x = 0; x < std::ssize(lines[y]); ++x) {
      if (lines[y][x] != '+' && lines[y][x] != 'X') continue;
      lines[y][x] = random() % 3 == 0 ? 'X' : '+';
      stage.call("map.door", join(R"({"door":)", tumult::Json().list(Cell{x, y}).text(), R"(,"locked":)",
                                  lines[y][x] == 'X' ? "true}" : "false}"));
    }
  }
}

TEST(Paths, AreAsShortAsDijkstrasWhateverIsLocked) {
  int found = 0;
  int refused = 0;
  for (unsigned seed = 1; seed <= 60; ++seed) {
    std::mt19937 random(seed);
    const int width = 1 + static_cast<int>(random() % (seed % 4 == 0 ? 150 : 30));
    const int height = 1 + static_cast<int>(random() % (seed % 4 == 1 ? 150 : 20));
    Drawn lines = seed % 10 == 0 ? support::rooms(40, 6, '+', random) : support::strewn(width, height, random);
    const Stage stage = on_map(lines);
    for (int round = 0; round < 3; ++round, lock_some_doors(stage, lines, random)) {
      const Cell from = any_cell(lines, random);
      if (lines[from[1]][from[0]] == '#') continue;
      const auto lengths = dijkstra(lines, from);
      for (int pair = 0; pair < 60; ++pair) {
        const Cell to = any_cell(lines, random);
        const double shortest = lines[to[1]][to[0]] == 'X' ? -1 : lengths[to[1]][to[0]];
        const tumult::Document path = ask(stage, "map.path", from, to);
        ASSERT_EQ(static_cast<bool>(path["length"]), shortest >= 0) << "seed " << seed;
        ++(shortest >= 0 ? found : refused);
        if (shortest < 0) continue;
        ASSERT_NEAR(path["length"].number(), shortest, 1e-9) << "seed " << seed;
        ASSERT_NEAR(walked(lines, from, to, path["points"]), shortest, 1e-9) << "seed " << seed;
      }
    }
  }
  EXPECT_GT(found, 3000);
  EXPECT_GT(refused, 1000);
}

void build(const Stage& stage, Cell cell, const std::string& what) {
  stage.call("map.build", join(R"({"at":)", tumult::Json().list(cell).text(), ",", what, "}"));
}

TEST(Building, LeavesTheSamePathsAndSightAsDrawingTheResultAndALoadTakesItBack) {
  for (unsigned seed = 1; seed <= 6; ++seed) {
    std::mt19937 random(seed);
    Drawn lines = support::strewn(12, 10, random);
    const Drawn at_first = lines;
    const Stage stage = on_map(lines);
    const std::string untouched(stage.save());
    const auto expect_as_drawn = [&](const Stage& built, const Drawn& wanted) {
      const Stage drawn = on_map(wanted);
      for (int pair = 0; pair < 40; ++pair) {
        const Cell from = any_cell(wanted, random);
        const Cell to = any_cell(wanted, random);
        ASSERT_EQ(ask(built, "map.path", from, to)["length"].text(), ask(drawn, "map.path", from, to)["length"].text())
            << "seed " << seed;
        ASSERT_EQ(ask(built, "map.sight", from, to)["clear"].flag(), ask(drawn, "map.sight", from, to)["clear"].flag())
            << "seed " << seed;
      }
    };
    for (int change = 1; change <= 120; ++change) {
      const Cell cell = any_cell(lines, random);
      char& drawn = lines[cell[1]][cell[0]];
      if (drawn != '+') drawn = drawn == '#' ? '.' : '#';
      if (drawn != '+') build(stage, cell, drawn == '#' ? R"("as": "wall")" : R"("as": "floor")");
      if (change % 40 == 0) expect_as_drawn(stage, lines);
    }
    const Stage loaded = on_map(at_first);
    loaded.load(stage.save());
    expect_as_drawn(loaded, lines);
    stage.load(untouched);
    expect_as_drawn(stage, at_first);
  }
}

TEST(Building, AndLockingInAnyOrderLeaveJustTheWaysThatDijkstraFinds) {
  for (unsigned seed = 1; seed <= 8; ++seed) {
    std::mt19937 random(seed);
    Drawn lines = support::rooms(13, 3, '+', random);
    const Stage stage = on_map(lines);
    for (int change = 0; change < 100; ++change) {
      const Cell cell = any_cell(lines, random);
      char& drawn = lines[cell[1]][cell[0]];
      if (drawn == '+' || drawn == 'X') {
        lock_some_doors(stage, lines, random);
      } else {
        drawn = drawn == '#' ? '.' : '#';
        build(stage, cell, drawn == '#' ? R"("as": "wall")" : R"("as": "floor")");
      }
      const Cell from = any_cell(lines, random);
      if (lines[from[1]][from[0]] != '.') continue;
      const auto lengths = dijkstra(lines, from);
      for (int pair = 0; pair < 10; ++pair) {
        const Cell to = any_cell(lines, random);
        ASSERT_EQ(static_cast<bool>(ask(stage, "map.path", from, to)["length"]), lengths[to[1]][to[0]] >= 0)
            << "seed " << seed;
      }
    }
  }
}

TEST(Paths, ToANamedPlaceAreTheShortestWhateverHasBeenLocked) {
  std::mt19937 random(1);
  Drawn lines = support::rooms(24, 4, '+', random);
  const Stage stage(join("plugins: {map: {", support::grid(lines), R"yaml(, points: {Well: [10, 10]}},
      tables: {tables: {agents: {rows: [{count: 30, position: "vec(random_int(0, 5) * 4 + 1.5, random_int(0, 5) * 4 + 2.5)"}]}},
               outcomes: {ways: "sum(agents, min(path_length(position, place('Well')), 1000))"}}})yaml"));
  for (int round = 0; round < 10; ++round, lock_some_doors(stage, lines, random)) {
    const auto lengths = dijkstra(lines, {10, 10});
    double sum = 0;
    for (const tumult::Vec3& at : stage.column<tumult::Vec3>("agents", "position").all()) {
      const double length = lengths[static_cast<int>(at[1])][static_cast<int>(at[0])];
      sum += length >= 0 ? length : 1000;
    }
    EXPECT_NEAR(stage.outcomes()["ways"].number(), sum, 0.01) << "round " << round;
  }
}

TEST(Costs, KeepPathsToARoadWhileItIsWorthTheDetour) {
  const Stage stage(join("plugins: {map: {", support::grid({".......", "r.....r", "r.....r", "rrrrrrr"}),
                         ", areas: {Road: {marks: r, cost: 0.3}}}}"));
  EXPECT_GT(ask(stage, "map.path", {0, 0}, {6, 0})["length"].number(), 10);
  build(stage, {3, 3}, R"("cost": 20)");
  build(stage, {3, 2}, R"("as": "wall")");
  EXPECT_LT(ask(stage, "map.path", {0, 0}, {6, 0})["length"].number(), 7);
}

TEST(Paths, ListOnlyTheirTurningPoints) {
  const Stage stage = on_map({"....+...", "########"});
  EXPECT_EQ(tumult::Json().value(ask(stage, "map.path", {0, 0}, {7, 0})).text(),
            R"({"length":7,"points":[[0,0],[7,0]]})");
  EXPECT_EQ(tumult::Json().value(ask(stage, "map.path", {1, 0}, {1, 0})).text(), R"({"length":0,"points":[[1,0]]})");
  EXPECT_EQ(tumult::Json().value(ask(stage, "map.path", {1, 1}, {1, 0})).text(), R"({"length":null,"points":[]})");
}

TEST(Sight, DoesNotPassADiagonalJoinButGrazesOneCorner) {
  EXPECT_FALSE(ask(on_map({".#", "#."}), "map.sight", {0, 0}, {1, 1})["clear"].flag());
  EXPECT_TRUE(ask(on_map({".#", ".."}), "map.sight", {0, 0}, {1, 1})["clear"].flag());
  const Stage stage = on_map({"....#", "...#.", "..#..", ".#...", "#...."});
  for (int one = 0; one < 25; ++one) {
    for (int other = 0; other < 25; ++other) {
      const int sides = (one % 5 + one / 5 - 4) * (other % 5 + other / 5 - 4);
      if (sides == 0) continue;
      EXPECT_EQ(ask(stage, "map.sight", {one % 5, one / 5}, {other % 5, other / 5})["clear"].flag(), sides > 0);
    }
  }
}

TEST(Sight, IsTheSameBothWaysAndAgreesWithSamplingTheLine) {
  for (unsigned seed = 1; seed <= 10; ++seed) {
    std::mt19937 random(seed);
    const Drawn lines = support::strewn(80, 6, random);
    const Stage stage = on_map(lines);
    for (int pair = 0; pair < 100; ++pair) {
      const Cell a = any_cell(lines, random);
      const Cell b = any_cell(lines, random);
      bool crosses = false;
      for (double share = 1e-4 / 3; share < 1; share += 1e-4) {
        const Cell at{static_cast<int>(a[0] + 0.5 + share * (b[0] - a[0])),
                      static_cast<int>(a[1] + 0.5 + share * (b[1] - a[1]))};
        crosses = crosses || (lines[at[1]][at[0]] != '.' && at != a && at != b);
      }
      const tumult::Document seen = ask(stage, "map.sight", a, b);
      const tumult::Document back = ask(stage, "map.sight", b, a);
      ASSERT_EQ(seen["clear"].flag(), back["clear"].flag());
      ASSERT_EQ(seen["muffling"].number(), back["muffling"].number());
      ASSERT_FALSE(crosses && seen["clear"].flag()) << "seed " << seed;
    }
  }
}

TEST(Sight, ALoneWallBlocksJustTheLinesThatGoThroughIt) {
  constexpr int middle = 36;
  Drawn lines(2 * middle + 1, std::string(2 * middle + 1, '.'));
  lines[middle][middle] = '#';
  const Stage stage = on_map(lines);
  std::mt19937 random(1);
  for (int pair = 0; pair < 4000; ++pair) {
    // Lines of every slope, that have the wall near them at some point between their ends.
    const Cell offset{static_cast<int>(random() % 69) - 34, static_cast<int>(random() % 69) - 34};
    const int sixteenths = static_cast<int>(random() % 17);
    const Cell from{middle - offset[0] * sixteenths / 16 + static_cast<int>(random() % 2),
                    middle - offset[1] * sixteenths / 16};
    const Cell to{from[0] + offset[0], from[1] + offset[1]};
    const Cell wall{middle - from[0], middle - from[1]};
    const bool is_between = wall[0] * (wall[0] - offset[0]) <= 0 && wall[1] * (wall[1] - offset[1]) <= 0 &&
                            wall != Cell{} && wall != offset;
    const bool is_on_line =
        2 * std::abs(wall[0] * offset[1] - wall[1] * offset[0]) < std::abs(offset[0]) + std::abs(offset[1]);
    ASSERT_EQ(ask(stage, "map.sight", from, to)["clear"].flag(), !(is_between && is_on_line)) << pair;
  }
}

TEST(Sight, PassesFencesAndOpenDoorsOnly) {
  const Stage stage = on_map({".=.~./.+.##."});
  const auto from_the_left = [&](int x) { return ask(stage, "map.sight", {0, 0}, {x, 0}); };
  EXPECT_TRUE(from_the_left(6)["clear"].flag());
  EXPECT_FALSE(from_the_left(8)["clear"].flag());
  EXPECT_EQ(from_the_left(4)["muffling"].number(), 0);
  EXPECT_EQ(from_the_left(8)["muffling"].number(), 1 + 10);
  EXPECT_EQ(from_the_left(11)["muffling"].number(), 1 + 10 + 20);
  stage.call("map.door", R"({"door": [7, 0], "open": true})");
  EXPECT_TRUE(from_the_left(8)["clear"].flag());
  stage.call("map.door", R"({"door": [7, 0], "locked": true})");
  EXPECT_FALSE(from_the_left(8)["clear"].flag());
}

TEST(Building, WhatPlayPutBackOrNeverChangedFollowsAPatch) {
  const Stage old = on_map({".#.#."});
  build(old, {0, 0}, R"("as": "barrier")");
  build(old, {1, 0}, R"("as": "floor")");
  build(old, {2, 0}, R"("cost": 3)");
  build(old, {3, 0}, R"("as": "floor")");
  build(old, {0, 0}, R"("as": "floor")");
  build(old, {1, 0}, R"("as": "wall")");
  build(old, {4, 0}, R"("as": "wall")");
  const Stage patched("plugins: {map: {grid: '#.#r.', areas: {Road: {marks: r, cost: 0.5}}}}");
  patched.load(old.save());
  EXPECT_EQ(patched.call("map.picture")["rows"].at(0).text(), "#.#_#");
}

TEST(Building, WhetherAWallWouldCutAWayIsKnownBeforehand) {
  std::array<int, 2> ways_kept{};
  for (unsigned seed = 1; seed <= 12; ++seed) {
    std::mt19937 random(seed);
    Drawn lines = seed % 2 == 0 ? support::rooms(10, 3, '+', random) : support::strewn(7, 5, random);
    const Stage stage(join("plugins: {map: {", support::grid(lines), R"yaml(}, tables: {commands: {ask: {
        params: {a: {type: number}, b: {type: number}, c: {type: number}, d: {type: number}, x: {type: number}, y: {type: number}},
        result: {way: "reachable_without(vec(a, b), vec(c, d), vec(x, y))"}}}}})yaml"));
    lock_some_doors(stage, lines, random);
    for (int question = 0; question < 300; ++question) {
      const Cell from = any_cell(lines, random);
      const Cell to = any_cell(lines, random);
      const Cell wall = any_cell(lines, random);
      if (!ask(stage, "map.path", from, to)["length"]) continue;
      Drawn walled = lines;
      walled[wall[1]][wall[0]] = '#';
      const bool is_kept = from != wall && dijkstra(walled, from)[to[1]][to[0]] >= 0;
      tumult::Json params;
      params.object([&] {
        params.field("a", from[0]).field("b", from[1]).field("c", to[0]).field("d", to[1]);
        params.field("x", wall[0]).field("y", wall[1]);
      });
      ASSERT_EQ(stage.call("ask", params.text())["way"].flag(), is_kept) << "seed " << seed << params.text();
      ++ways_kept[is_kept ? 1 : 0];
    }
  }
  EXPECT_GT(std::min(ways_kept[0], ways_kept[1]), 80);
}

}  // namespace

// What expressions mean, and what they are refused for.
#include <gmock/gmock.h>

#include <cmath>
#include <tumult/math.hpp>
#include <tumult/testing.hpp>

namespace {

using ::testing::HasSubstr;
using tumult::join;
using tumult::testing::errors_of;
using tumult::testing::refusal;
using tumult::testing::Stage;

/// A small house, where the command `ask` runs a script for Ann and answers with an expression.
std::string house(const std::string& expression, const std::string& script = "ship.money += 0") {
  return join(R"(
tick: 250ms
plugins:
  tables:
    globals: {ship: {money: 10, zero: 0, mood: symbol, small: u8}}
    tables:
      rooms:
        columns: {name: symbol, heat: 0}
        rows: [{name: Galley, heat: 30}, {name: Hold, heat: 5}, {name: Crow's nest}]
      crew:
        columns: {name: symbol, hunger: 0, tenth: 0.1, café: 7, room: id of rooms, position: vec3}
        rows:
          - {name: Ann, hunger: 10, room: Galley, position: [1, 2, 3]}
          - {name: Bo, hunger: 20, room: Galley, position: [4, 6, 3]}
          - {name: Cy, hunger: 60, room: Hold}
          - {name: Di}
    commands:
      ask:
        do: {change: crew, where: name == 'Ann', run: )",
              tumult::Json().value(script).text(),
              "}\n        result: {value: ", tumult::Json().value(expression).text(), "}");
}

/// The answer as JSON.
std::string answer(const std::string& expression, const std::string& script = "ship.money += 0") {
  return tumult::Json().value(Stage(house(expression, script)).call("ask")["value"]).text();
}

using Cases = std::vector<std::pair<std::string, std::string>>;

void expect_answers(const Cases& cases) {
  for (const auto& [expression, expected] : cases) EXPECT_EQ(answer(expression), expected) << expression;
}

TEST(Language, OperatorsBindAsDocumented) {
  expect_answers({{"1 + 2 * 3 - 4 / 8", "6.5"},
                  {"10 - 3 - 2", "5"},
                  {"-ship.money % 3", "2"},
                  {"0xF0 | 6 & 3", "242"},
                  {"~5 ^ 1", "-5"},
                  {"1 < ship.money < 5", "false"},
                  {"not 1 == 2 and !false || false", "true"},
                  {"ship.zero ? 1 : ship.money ? 2 : 3", "2"},
                  {"'a' .. 1 + 2 .. \"b\" + 'c'", "\"a3bc\""},
                  {"true + true", "2"},
                  {"1h30min + 500ms + dt", "5400.75"},
                  {"2 weeks / 1 day + 1 hour 30 minutes / 1h", "15.5"}});
}

TEST(Language, EitherSideOfAChoiceMayNameARowForTheOthersId) {
  expect_answers({{"(ship.money ? 'Hold' : crew.Ann.room) == rooms.Hold", "true"},
                  {"(ship.zero ? crew.Ann.room : 'Hold') == rooms.Hold", "true"},
                  {"(ship.zero ? 'Hold' : crew.Ann.room) == rooms.Galley", "true"}});
}

TEST(Language, UpdatingAPositionByTwoNumbersLeavesItsHeightAlone) {
  const Cases cases{{" += vec(2, 4)", "[3,6,3]"}, {" *= vec(2, 4)", "[2,8,3]"}, {" /= vec(2, 4)", "[0.5,0.5,3]"}};
  for (const auto& [update, expected] : cases) {
    for (const char* target : {"position", "crew.Ann.position"})
      EXPECT_EQ(answer("crew.Ann.position", target + update), expected) << target << update;
  }
}

TEST(Language, FunctionsGiveTheirFormulas) {
  expect_answers({{"min(4, ship.money, 2) + max(1, 3)", "5"},
                  {"clamp(ship.money, 0, 5) + abs(-2) + sign(-ship.money)", "6"},
                  {"vec(floor(-1.5), ceil(1.2), round(2.5))", "[-2,2,3]"},
                  {"pow(ship.money, 2) + sqrt(16) + exp(0) + log(1)", "105"},
                  {"vec(lerp(2, 4, 0.5), ramp(5, 20, 0), smoothstep(1, 0, 2))", "[3,0.75,0.5]"},
                  {"logistic(3, 3, 9) + bell(2, 2, 1)", "1.5"},
                  {"vec(curve(-1, 0, 1, 2, 5), curve(3, 0, 1, 2, 5, 4, 0), curve(9, 0, 1, 2, 5))", "[1,2.5,5]"},
                  {"distance(crew.Ann, crew.Bo.position)", "5"},
                  {"normalize(vec(0, -ship.money * 1.6)) + normalize(crew.Di.position)", "[0,-1,0]"},
                  {"cross(crew.Ann.position, crew.Bo.position) + cross(vec(1, 0), vec(0, 1))", "[-12,9,-1]"},
                  {"(crew.Ann.position * 2 + vec(1, 1)).y", "5"}});
}

TEST(Language, Atan2AgreesWithTheStandardLibraryInEveryQuadrant) {
  for (int y = -20; y <= 20; ++y) {
    for (int x = -20; x <= 20; ++x) ASSERT_NEAR(tumult::math::atan2(y, x), std::atan2(y, x), 1e-14) << x << ", " << y;
  }
  EXPECT_NEAR(std::stod(answer("atan2(ship.money, -ship.money)")), 0.75 * tumult::math::pi, 1e-14);
}

TEST(Language, PathsReachOtherRowsAndGiveNothingForNoRow) {
  expect_answers({{"crew.Ann.room.heat", "30"},
                  {"crew.Ann.café + crew.Ann.position[2]", "10"},
                  {"crew.Di.room.heat", "0"},
                  {"crew.Di.room == none and not exists(crew.Di.room)", "true"},
                  {"crew.Cy.room == 'Hold'", "true"},
                  {"exists(rooms[\"Crow's nest\"]) and not rooms['Brig']", "true"},
                  {"crew.Ann.tenth == 0.1", "true"}});
}

TEST(Language, AggregatesSumUpTables) {
  expect_answers(
      {{"vec(count(crew), count(crew, hunger > 15), sum(crew, hunger), mean(crew, hunger, room))", "[4,2,90,30]"},
       {"vec(min(crew, hunger, room), max(crew, -hunger, room), mean(crew, hunger, false))", "[10,-10,0]"},
       {"any(crew, hunger > 50) and all(crew, hunger > 5, room) and not all(crew, hunger > 5)", "true"},
       {"best(crew, hunger).name .. least(crew, hunger).name .. first(crew, hunger > 10).name", "\"CyDiBo\""},
       {"pick(crew, room == 'Hold').name", "\"Cy\""},
       {"count(crew, hunger > mean(crew, hunger))", "1"},
       {"count(crew as one, any(crew, room == one.room and hunger > one.hunger))", "1"},
       {"sum(rooms as here, max(crew as who, who.hunger, who.room == here))", "80"}});
}

TEST(Language, ScriptsAssignInOrder) {
  EXPECT_EQ(answer("vec(crew.Ann.hunger, crew.Ann.café)", "old := hunger; hunger = café; café = old;"), "[7,10]");
  EXPECT_EQ(answer("crew.Ann.position", "position = vec(position.y, position.x, 0)\nposition.z += 9"), "[2,1,9]");
  EXPECT_EQ(answer("vec(rooms.Hold.heat, ship.money)", "room = 'Hold'; room.heat *= 2; ship.money /= 4"), "[10,2.5]");
  EXPECT_EQ(answer("ship.small", "ship.small = 300"), "255");
  EXPECT_EQ(answer("ship.mood", "ship.mood = name; ship.mood += '!'"), "\"Ann!\"");
}

TEST(Language, ARowIsFoundByANameThatTheSameScriptGaveIt) {
  EXPECT_EQ(
      answer("ship.money",
             "ship.money = crew['Ann'].hunger; name = 'Eve'; ship.money += crew['Eve'].café + crew['Ann'].hunger"),
      "17");
}

TEST(Language, ARefusedCommandLeavesNothingThatItsScriptWrote) {
  const Stage stage(house("1", "hunger = 1; room.heat = 2; name = 'Eve'; ship.money = 1 / ship.zero"));
  const auto before = stage.hash();
  EXPECT_THAT(refusal([&] { stage.call("ask"); }), HasSubstr("divides by zero"));
  EXPECT_EQ(stage.hash(), before);
}

TEST(Language, ARunningWorldEvaluatesAnyExpression) {
  const Stage stage(house("1"));
  const auto before = stage.hash();
  const auto value_of = [&](const std::string& expression) {
    return tumult::Json()
        .value(tumult::Value(stage.call("expressions.evaluate", join(R"({"expression":")", expression, "\"}"))))
        .text();
  };
  EXPECT_EQ(value_of("any(crew, hunger > 50)"), "true");
  EXPECT_EQ(value_of("best(crew, hunger).room.name"), "\"Hold\"");
  EXPECT_EQ(value_of("crew.Ann.position"), "[1,2,3]");
  EXPECT_THAT(refusal([&] { value_of("ship.mony"); }), HasSubstr("ship.money"));
  EXPECT_THAT(refusal([&] { value_of("ship.money = 0"); }), HasSubstr("assigns"));
  EXPECT_THAT(refusal([&] { value_of("1 / ship.zero"); }), HasSubstr("divides by zero"));
  EXPECT_EQ(stage.hash(), before);

  EXPECT_EQ(value_of("sum(crew, hunger)"), "90");
  stage.set<float>("crew", "hunger", stage.named("crew", "Di"), 1);
  EXPECT_EQ(value_of("sum(crew, hunger)"), "91");
}

TEST(Language, ADurationIsInTheSecondsOfWhatItIsComparedWith) {
  const Stage stage("plugins: {calendar: {day_length: 24min}, expressions: {}}");
  stage.step(90);
  const auto holds = [&](const std::string& expression) {
    return tumult::Value(stage.call("expressions.evaluate", join(R"({"expression":")", expression, "\"}"))).flag();
  };
  EXPECT_TRUE(holds("1 game day == 24min and 1 real day == 24h"));
  EXPECT_TRUE(holds("calendar.now - (calendar.now - 1 game day) == 1d and 1 game hour < time < 2 game hours"));
  EXPECT_THAT(refusal([&] { holds("time > 3d"); }), HasSubstr("`3 game days`"));
}

TEST(Faults, ABranchThatIsNotTakenCannotFail) {
  expect_answers({{"ship.zero > 0 ? 1 / ship.zero : 7", "7"},
                  {"ship.zero == 0 or log(ship.zero) > 1", "true"},
                  {"sum(crew, 60 / hunger, hunger > 0)", "10"},
                  {"ship.zero and sum(crew, 1 / hunger) > 0", "false"},
                  {"false ? 1 / 0 : 2", "2"}});
}

TEST(Faults, ABadNumberIsRefusedWithItsPlace) {
  for (const char* expression : {"min(1 / ship.zero, 5)", "ship.money % ship.zero", "sqrt(-ship.money) > 1",
                                 "sum(crew, 1 / hunger)", "max(log(ship.zero), 0)", "exp(ship.money * 100)"}) {
    EXPECT_THAT(refusal([&] { Stage(house(expression)).call("ask"); }), HasSubstr(join(":20:25: `", expression, "`")));
  }
  EXPECT_THAT(refusal([] { answer("1", "hunger = ship.money * 1e100"); }), HasSubstr("too large"));
}

TEST(Faults, BadSourceIsRefusedAtLoad) {
  const Cases cases{{"1 +", "expected a value at the end"},
                    {"(1", "expected `)`"},
                    {"5 miles", "expected an operator"},
                    {"5miles", "a unit"},
                    {"'open", "closing quote"},
                    {"1e999", "out of range"},
                    {"1 / 0", "divides by zero"},
                    {"ship.mony", "ship.money"},
                    {"money", "ship.money"},
                    {"count(crew, hungr > 1)", "hunger"},
                    {"clmap(1, 2, 3)", "clamp"},
                    {"clamp(1)", "takes 3 arguments, not 1"},
                    {"ship.money = 3", "use `==`"},
                    {"ship.mood > 1", "a text where a number"},
                    {"crew.Ann == rooms.Hold", "an id of `rooms`"},
                    {"crew.hunger", "which row"},
                    {"rooms.Galey.heat", "did you mean `rooms.Galley`"},
                    {"crew.Ann.position[3]", "no lane"},
                    {"curve(1, 5, 0, 2, 1)", "rising order"},
                    {std::string(5000, '(') + "1", "nested more than 64"},
                    {std::string(5000, '-') + "1", "nested more than 64"},
                    {std::string(20000, '1'), "at most 16384"}};
  for (const auto& [expression, complaint] : cases) EXPECT_THAT(errors_of(house(expression)), HasSubstr(complaint));
}

TEST(Faults, ALongFlatExpressionIsFine) {
  std::string sum = "0";
  for (int term = 0; term < 1000; ++term) sum += "+ship.money";
  EXPECT_EQ(answer(sum), "10000");
}

}  // namespace

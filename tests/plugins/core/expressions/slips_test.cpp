// What is legal but probably a mistake is reported at load, and what is sound is not.
#include <gmock/gmock.h>

#include <string>
#include <tumult/testing.hpp>
#include <utility>
#include <vector>

namespace {

using ::testing::HasSubstr;
using tumult::join;

std::string village_with(const std::string& script) {
  return join(R"(
tick: 100ms
plugins:
  calendar: {}
  tables:
    tables:
      rooms: {columns: {name: symbol}, rows: [{name: Kitchen}, {name: Hall}]}
      crew:
        columns: {room: id of rooms, job: symbol, mood: symbol, n: 0, score: i32, small: u8, awake: true}
        rows: [{room: Hall, job: cook}, {room: Hall, job: guard}]
    rules:
      soothe: {table: crew, do: "mood = n > 1 ? 'angry' : 'calm'"}
      r: {table: crew, do: ")",
              script, "\"}");
}

/// The errors, or else the warnings.
std::string complaints_about(const std::string& script) {
  std::string warnings;
  const std::string errors =
      tumult::testing::refusal([&] { warnings = tumult::testing::Stage(village_with(script)).warnings(); });
  return errors + warnings;
}

void expect_complaints(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [script, complaint] : cases) {
    const std::string said = complaints_about(script);
    EXPECT_THAT(said, HasSubstr(complaint)) << script;
    EXPECT_THAT(said, HasSubstr(":13:")) << script;
  }
}

TEST(Slips, AMisspeltTextIsCaughtWhereverItMeetsItsSet) {
  expect_complaints({{"n = room == 'Kichen'", "`Kitchen`"},
                     {"n = 'Kichen' != room.name", "`Kitchen`"},
                     {"room = 'Kichen'", "`Kitchen`"},
                     {"room = pick('Hall', 'Kichen')", "`Kitchen`"},
                     {"room = rooms['kitchen']", "`Kitchen`"},
                     {"there := n > 0 ? 'Hall' : 'Kichen'; n = count(crew, room == there)", "`Kitchen`"},
                     {"n = job == 'gaurd'", "`guard`"},
                     {"n = any(crew, mood == 'Calm')", "`calm`"},
                     {"n = calendar.weekday == 'Fryday'", "`Friday`"}});
}

TEST(Slips, ANumberIsCheckedAgainstItsRangeAndUnit) {
  expect_complaints({{"n = chance(20)", "20% is 0.2"},
                     {"n = random() < 20", "never above 1"},
                     {"n = calendar.hour == 25", "never above 23"},
                     {"n = calendar.time < 18h", "counts hours"},
                     {"n = tick > 5s", "counts ticks"},
                     {"n = small > -2", "never below 0"},
                     {"small = 300", "never above 255"},
                     {"n = score == 2.5", "whole numbers"},
                     {"n = clamp(n, 5, 1)", "above its high end"}});
}

TEST(Slips, AValueThatItsColumnCannotKeepIsCaught) {
  expect_complaints({{"score += dt", "fraction"},
                     {"score -= n * dt", "fraction"},
                     {"score = score + dt", "fraction"},
                     {"score += 0.5", "fraction"},
                     {"awake := 5", "only true or false"}});
}

TEST(Slips, AConditionThatCannotVaryIsCaught) {
  expect_complaints({{"n = calendar.hour > 22 and calendar.hour < 6", "never true"},
                     {"n = 22 <= calendar.hour < 6", "never true"},
                     {"n = count(crew, job == 'cook' and job == 'guard')", "never true"},
                     {"n = job != 'cook' or job != 'guard'", "always true"},
                     {"n = score > 3 or score < 9", "always true"},
                     {"n = job == 'cook' or 'guard'", "not compared with anything"}});
}

TEST(Slips, ARowThatCouldBeEitherIsCaught) {
  expect_complaints({{"n = count(crew, job == job)", "the same value"},
                     {"n = count(crew, job == it.job)", "the same value"},
                     {"n = count(crew, any(crew, n > it.score))", "two aggregates"}});
}

TEST(Slips, AnUnknownFunctionNamesThePluginThatHasIt) {
  expect_complaints({{"n = in_area('Yard')", "the plugin `navigation`"}});
}

TEST(Slips, SoundScriptsDrawNoComplaint) {
  for (const char* script :
       {"n = room == 'Kitchen' or room == 'Cellar' or room == ''", "n = job == 'cook' and mood != 'calm'",
        "mood = 'balm'; n = mood == 'balm'", "n = chance(1) + (calendar.time < 18) + (time > 18h) + (score > 2.5)",
        "score += round(n * dt) + 1 / dt; score = n / 2; score += 10 * dt", "awake := 0; awake = n",
        "n = score > 22 or score < 6", "n = score >= 3 and 3 >= score and job != 'cook' and job != 'guard'",
        "n = score < 3 or score > 3 or 1 < small < 9",
        "n = count(crew, n > mean(crew, n)) + count(crew as one, any(crew, it != one and job == one.job))"}) {
    EXPECT_EQ(complaints_about(script), "") << script;
  }
}

}  // namespace

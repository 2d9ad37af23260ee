// Spreadsheets as people save them, read as the rows of a table.
#include <gmock/gmock.h>

#include <random>
#include <tumult/testing.hpp>

#include "support/scratch.hpp"

namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using tumult::join;
using tumult::Json;
using tumult::testing::errors_of;
using tumult::testing::Stage;

class Sheets : public testing::Test {
 protected:
  std::string scenario(const std::string& sheet, const std::string& columns = "name: text, price: f64") const {
    return join("plugins: {tables: {tables: {rooms: {columns: {name: text}, rows: [{name: Hold}]}, items: {file: ",
                Json().value(folder_.write("items.csv", sheet)).text(), ", columns: {", columns, "}}}}}");
  }
  static std::string cells(const Stage& stage, const std::string& column) {
    return Json().value(stage.call("world.read", R"({"table": "items"})")["columns"][column]).text();
  }
  std::string prices(const std::string& sheet) const { return cells(Stage(scenario(sheet)), "price"); }

  support::Scratch folder_;
};

TEST_F(Sheets, GiveOneTableHoweverTheyWereSaved) {
  for (const char* sheet :
       {"name,price\nbread,4\n\"cake, iced\",12.5\n", "\xEF\xBB\xBFname,price\r\nbread,4\r\n\"cake, iced\",12.5",
        "name,price\rbread,4\r\"cake, iced\",\"12,5\"\r", "sep=;\nname;price\nbread;4\ncake, iced;12,5\n",
        "name\tprice\nbread\t4\ncake, iced\t12.5\n",
        "```csv\nname,price\nbread,4\n\"cake, iced\",12.5\nTotal,16.5\n```\n", "name|price\nbread|4\ncake, iced|12.5\n",
        "Price,,,\n,,,\n,PRICE ,,Name\n,4,,bread\n,,,\n,12.5,, \"cake, iced\"\n\n",
        "name,price,Notes,# cost\n# a comment, with a comma\nbread,$4.00,\"two\nlines\",3\n\"cake, iced\",12.5\n",
        "name,price\nbread,4\nname,price\n\"cake, iced\xC2\xA0\",1.25E+01\n"}) {
    const Stage stage(scenario(sheet));
    EXPECT_EQ(cells(stage, "name"), R"(["bread","cake, iced"])") << sheet;
    EXPECT_EQ(cells(stage, "price"), "[4,12.5]") << sheet;
    EXPECT_EQ(stage.warnings(), "") << sheet;
  }
}

TEST_F(Sheets, ReadNumbersAsTheyWereShown) {
  EXPECT_EQ(prices("price\n1,234.5\n(4)\n\xE2\x88\x92"
                   "2\n50%\n-$3\n1'000\n.5\n90s\n=2 * 3\n"),
            "[1234.5,-4,-2,0.5,-3,1000,0.5,90,6]");
  EXPECT_EQ(prices("price\n1.234,5\n4,00 €\n1 000\n1.234\n"), "[1234.5,4,1000,1234]");
}

TEST_F(Sheets, DecideWhatACommaMeansFromTheirOtherNumbersOrSayThatTheyCannot) {
  EXPECT_EQ(prices("name,price\na,\"1,234\"\nb,0.5\n"), "[1234,0.5]");
  EXPECT_EQ(prices("name,price\na,\"1,234\"\nb,\"0,5\"\n"), "[1.234,0.5]");
  EXPECT_EQ(prices("name,price\na,1.234\n"), "[1.234]");
  EXPECT_EQ(prices("name;price\na;1,234\n"), "[1.234]");
  for (const char* sheet : {"name,price\na,\"1,234\"\n", "name;price\na;1.234\n"}) {
    EXPECT_THAT(errors_of(scenario(sheet)), AllOf(HasSubstr("items.csv:2:2"), HasSubstr("could be")));
  }
}

TEST_F(Sheets, KeepTextsAsTheyAreAndFillEveryKindOfColumn) {
  const Stage stage(
      scenario("Name,Is Rare,At X,At Y,Size,Room,Big\n007,YES,1,2,\"3, 4\",Hold,18446744073709551615\n"
               "12\" pipe,,,5,,,\n",
               "name: text, is_rare: false, at: vec3, size: [1, 1], room: id of rooms, big: u64"));
  EXPECT_EQ(cells(stage, "name"), R"(["007","12\" pipe"])");
  EXPECT_EQ(cells(stage, "is_rare"), "[true,false]");
  EXPECT_EQ(cells(stage, "at"), "[[1,2,0],[0,5,0]]");
  EXPECT_EQ(cells(stage, "size"), "[[3,4],[1,1]]");
  EXPECT_EQ(stage.get<tumult::Id>("items", "room"), stage.named("rooms", "Hold"));
  EXPECT_EQ(stage.get<std::uint64_t>("items", "big"), UINT64_MAX);
}

TEST_F(Sheets, NameTheLineTheColumnAndTheCauseOfEachMistake) {
  struct Mistake {
    const char* sheet;
    const char* place;
    const char* cause;
  };
  for (const Mistake& mistake : {Mistake{"name,price\n\"a\nb\",1\n\nc,dear\n", ":5:2", "`dear`"},
                                 {"name,price\na,1/2\n", ":2:2", "needs a number"},
                                 {"name,pirce\na,1\n", ":1:2", "`price`"},
                                 {"name,price,Price\na,1,2\n", ":1:3", "two columns"},
                                 {"name,price\ncake, iced,1\n", ":2:3", "more cells"},
                                 {"name,price\na,1\n\"b,2\nc,3\n", ":3:1", "never closed"},
                                 {"name,price\n\"b,2\n\"c\",3\n", ":2:1", "quote"},
                                 {"name,price\n#REF!,1\n", ":2:1", "own error"},
                                 {"name,price\ncr\xE8me,1\n", ":2:", "UTF-8"},
                                 {"bread,4\n", ":1:1", "no header"},
                                 {"", ":1:1", "no header"}}) {
    EXPECT_THAT(errors_of(scenario(mistake.sheet)),
                AllOf(HasSubstr(join("items.csv", mistake.place)), HasSubstr(mistake.cause)));
  }
}

TEST_F(Sheets, KeepARowNamedTotalThatAddsNothingUp) { EXPECT_EQ(prices("name,price\na,1\nb,2\ntotal,9\n"), "[1,2,9]"); }

TEST_F(Sheets, WarnOfAColumnThatIsNotRead) {
  EXPECT_THAT(Stage(scenario("name,price,colour\na,1,red\n")).warnings(), HasSubstr("`colour` is not read"));
  EXPECT_THAT(Stage(scenario("name,price,\na,1,red\n")).warnings(), HasSubstr("no header"));
}

TEST_F(Sheets, GiveBackAnyTextsAndNumbersThatWereWritten) {
  std::mt19937 random(1);
  for (int round = 0; round < 30; ++round) {
    const std::string separator(1, ",;\t|"[random() % 4]);
    const std::string mark(1, ".,"[random() % 2]);
    const char* const ending = random() % 2 == 0 ? "\n" : "\r\n";
    std::string sheet = join("price", separator, "name", ending);
    std::vector<std::string> names(5);
    std::vector<double> numbers;
    for (std::string& name : names) {
      name = "a";
      for (int letter = 0; letter < 6; ++letter) name += ",;\t|\"\n b"[random() % 8];
      name += 'z';
      const std::uint32_t whole = random() % 100000;
      numbers.push_back(whole + 0.25);
      sheet += join("\"", std::to_string(whole), mark, "25\"", separator, "\"");
      for (const char letter : name) sheet += letter == '"' ? "\"\"" : std::string(1, letter);
      sheet += join("\"", ending);
    }
    const Stage stage(scenario(sheet));
    EXPECT_EQ(cells(stage, "name"), Json().list(names).text()) << sheet;
    EXPECT_EQ(cells(stage, "price"), Json().list(numbers).text()) << sheet;
  }
}

TEST_F(Sheets, ReachASaveWhenTheyAreEdited) {
  const Stage old(scenario("name,price\nbread,4\npie,5\n"));
  old.call("world.write", R"({"table": "items", "ids": ["pie"], "columns": {"price": [6]}})");
  const Stage patched(scenario("name,price\ncake,12\npie,50\nbread,9\n"));
  patched.load(old.save());
  EXPECT_EQ(cells(patched, "name"), R"(["bread","pie","cake"])");
  EXPECT_EQ(cells(patched, "price"), "[9,6,12]");
}

}  // namespace

// What `tumult check` says of a scenario's views.
#include <gmock/gmock.h>

#include "support/program.hpp"

namespace views_test {
namespace {

support::Ran check_view(const std::string& view) {
  const support::Scratch folder;
  return support::run_tumult({"check", "--strict", folder.write("game.yaml", R"yaml(plugins:
  tables:
    globals: {books: {money: 5}}
    commands: {close: {params: {fee: number}, do: [books.money -= fee, {end: "Closed with {books.money} left"}]}}
    outcomes: {profit: books.money}
    end: {Bankrupt: books.money < 0, The game says so: false}
    views:
      A: )yaml" + view)});
}

TEST(Views, ASlipIsAWarningAtItsPlaceWithTheNearestName) {
  for (const auto& [view, said] : std::vector<std::pair<std::string, std::string>>{
           {"{kind: stats, table: books}", "8:17: warning: unknown kind of view `stats`; did you mean `status`?"},
           {"{kind: status, table: book, columns: [money]}", "did you mean `books`?"},
           {"{kind: status, table: books, columns: [mony]}", "8:49: warning: unknown column `mony`"},
           {"{kind: status, table: books, colums: [money]}", "did you mean `columns`?"},
           {"{kind: flag, table: books}", "needs `column`"},
           {"{kind: action, command: clos}", "did you mean `close`?"},
           {"{kind: action, command: close, with: {fe: 1}}", "did you mean `fee`?"},
           {"{kind: panel, command: close}", "changes the world"},
           {"{kind: detail, topic: fualt}", "did you mean `fault`?"},
           {"{kind: marks, topic: fault, label: txet}", "did you mean `text`?"},
           {"{kind: verdict, lost: [Bankrupcy]}", "did you mean `Bankrupt`?"},
           {"{kind: verdict, outcomes: [proft]}", "did you mean `profit`?"}}) {
    const support::Ran ran = check_view(view);
    EXPECT_EQ(ran.status, 2) << view;
    EXPECT_THAT(ran.errors, testing::HasSubstr(said));
    EXPECT_THAT(ran.out, testing::HasSubstr("no errors, 1 warning\n"));
  }
}

TEST(Views, SoundOnesPass) {
  for (const char* view : {"{kind: verdict, won: Closed with 3 left, lost: Bankrupt, outcomes: [profit]}",
                           "{kind: verdict, won: The run has reached its end, lost: The game says so}",
                           "{kind: action, command: time.pause, group: Time, help: Stops it}"})
    EXPECT_EQ(check_view(view).errors, "");
}

}  // namespace
}  // namespace views_test

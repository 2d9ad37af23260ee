#include <gmock/gmock.h>

#include "support/program.hpp"

namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Watch : public testing::Test {
 protected:
  /// Runs game.yaml under --watch while a script edits it, and gives all that was printed.
  std::string watch(const std::string& edits) const {
    return support::run_shell("cd " + support::shell_word(folder.path()) +
                              "; built=" + support::shell_word(support::test_plugins()) + R"sh(
      await() { for try in $(seq 1200); do [ "$(grep -c "$1" said)" -ge "$2" ] && return; sleep 0.05; done; echo "no $1"; }
      cp "$built/colony.so" "$built/sketch.so" .
      touch said
      )sh" +
                              support::tumult_command_line({"run", "game.yaml", "--watch", "--speed", "100",
                                                            "--plugin-path", ".", "--save", "save"}) +
                              " >said 2>&1 &\n" + edits + "\nkill -INT $!; wait $!; echo status $?; cat said")
        .out;
  }

  support::Scratch folder;
};

TEST_F(Watch, ReloadsEditsAndRebuiltPluginsKeepsStateAndOutlivesABrokenEdit) {
  folder.write("game.yaml", "include: ants.yaml");
  folder.write("ants.yaml", "plugins: {colony: {}}");
  const std::string said = watch(R"sh(await 'An ant dies' 1
      echo 'plugins: {colony: {antz: 1}}' >ants.yaml; await 'runs on' 1
      echo 'plugins: {colony: {}, sketch: {}}' >ants.yaml; await 'reloaded at' 1
      sed 's/An ant dies/An ant naps/' "$built/colony.so" >colony.so; await 'An ant naps' 1)sh");
  EXPECT_THAT(said, HasSubstr("ants.yaml:1:20: error: unknown colony setting `antz`"));
  EXPECT_THAT(said, ContainsRegex("runs on.*An ant dies.*reloaded at.*reloaded at.*An ant naps.*Outcomes"));
  EXPECT_THAT(said, testing::Not(HasSubstr("reloaded at 0:00:00")));
}

TEST_F(Watch, TheOldWorldRunsOnWhileALibraryIsHalfWritten) {
  folder.write("game.yaml", "plugins: {colony: {}}");
  const std::string said = watch(R"sh(await 'An ant dies' 1
      head -c 20000 "$built/colony.so" >colony.so; await 'runs on' 1
      cp "$built/colony.so" .; await 'reloaded at' 1)sh");
  EXPECT_THAT(said, ContainsRegex("^status 0.*runs on.*reloaded at.*Outcomes"));
}

TEST_F(Watch, TheOldWorldRunsOnWhenAnEditFaultsSomeTicksLater) {
  folder.write("game.yaml", "plugins: {tables: {globals: {g: {n: 0, x: 0}}, rules: {r: {do: {say: Tick}}}}}");
  const std::string said = watch(R"sh(await Tick 1
      echo 'plugins: {tables: {globals: {g: {n: 0, x: 0}}, rules: {r: {do: g.n += 1; g.x = 1 / (20 - g.n)}}}}' >game.yaml
      await 'runs on from' 1; await Tick $(($(grep -c Tick said) + 1)))sh");
  EXPECT_THAT(said, ContainsRegex("^status 0.*reloaded at.*game.yaml:1:.*the old world runs on from.*Tick"));
  EXPECT_FALSE(folder.read("save").empty());
}

}  // namespace

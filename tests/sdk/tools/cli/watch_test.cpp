#include <gmock/gmock.h>

#include "support/program.hpp"

namespace {

TEST(Watch, ReloadsEditsAndRebuiltPluginsKeepsStateAndOutlivesABrokenEdit) {
  const support::Scratch folder;
  folder.write("game.yaml", "include: ants.yaml");
  folder.write("ants.yaml", "plugins: {colony: {}}");
  const auto ran = support::run_shell("cd " + support::shell_word(folder.path()) +
                                      "; built=" + support::shell_word(support::test_plugins()) + R"sh(
      await() { for try in $(seq 1200); do [ "$(grep -c "$1" said)" -ge "$2" ] && return; sleep 0.05; done; echo "no $1"; }
      cp "$built/colony.so" "$built/sketch.so" .
      touch said
      )sh" + support::tumult_command_line({"run", "game.yaml", "--watch", "--speed", "100", "--plugin-path", "."}) +
                                      R"sh( >said 2>&1 &
      await 'An ant dies' 1
      echo 'plugins: {colony: {antz: 1}}' >ants.yaml; await 'runs on' 1
      echo 'plugins: {colony: {}, sketch: {}}' >ants.yaml; await 'reloaded at' 1
      sed 's/An ant dies/An ant naps/' "$built/colony.so" >colony.so; await 'An ant naps' 1
      kill -INT $!; wait $!; cat said)sh");
  EXPECT_THAT(ran.out, testing::HasSubstr("ants.yaml:1:20: error: unknown colony setting `antz`"));
  EXPECT_THAT(ran.out, testing::ContainsRegex("runs on.*An ant dies.*reloaded at.*reloaded at.*An ant naps.*Outcomes"));
  EXPECT_THAT(ran.out, testing::Not(testing::HasSubstr("reloaded at 0:00:00")));
}

}  // namespace

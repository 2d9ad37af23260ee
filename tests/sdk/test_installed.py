"""Installing Tumult, and writing plugins against the installation."""

import json
import subprocess
import unittest

from stranger import BUILD, SOURCE, Stranger


class Installed(Stranger):
    def test_a_shipped_scenario_runs_by_name_from_the_installation_alone(self):
        self.assertGreater(json.loads(self.do("tumult", "run", "station/combat", "--json"))["outcomes"]["events"], 0)
        (self.folder / "mine.yaml").write_text("include: tumult:scenarios/station/calm.yaml\nduration: 1min\n")
        self.assertEqual(json.loads(self.do("tumult", "run", "mine.yaml", "--json"))["time"], 60)
        self.assertNotIn(str(SOURCE), self.do("tumult", "plugin", "list", "--format", "json"))
        self.assertNotIn(str(SOURCE), self.do("ldd", self.prefix / "bin/tumult"))

    def test_each_kind_of_new_plugin_builds_and_passes_its_own_tests(self):
        # Plugins from either compiler must work in the one kernel.
        kinds = {"metric": "clang++", "event": "g++", "story": "clang++", "behaviour": "g++", "meme": "clang++"}
        for kind, compiler in kinds.items():
            with self.subTest(kind):
                self.do("tumult", "plugin", "new", kind, f"my-{kind}")
                self.do("cmake", "-B", "build", where=f"my-{kind}", CXX=compiler)
                self.do("cmake", "--build", "build", where=f"my-{kind}")
                self.do("ctest", "--test-dir", "build", "--output-on-failure", where=f"my-{kind}")
                self.do("tumult", "check", "--strict", "scenario.yaml", "--plugin-path", "build", where=f"my-{kind}")

    def test_every_c_header_is_c99_by_itself(self):
        headers = sorted((self.prefix / "include").rglob("*.h"))
        self.assertGreater(len(headers), 10)
        for compiler in ("gcc", "clang"):
            for header in headers:
                (self.folder / "use.c").write_text(f'#include "{header}"\nint main(void) {{ return 0; }}\n')
                self.do(compiler, "-std=c99", "-pedantic-errors", "-Wall", "-Wextra", "-Werror", "-fsyntax-only",
                        f"-I{self.prefix}/include", "use.c")

    def test_a_static_game_has_only_what_it_names(self):
        self.do("tumult", "plugin", "new", "metric", "my-metric")
        (self.folder / "CMakeLists.txt").write_text(f"""
            cmake_minimum_required(VERSION 3.25)
            project(game LANGUAGES C CXX)
            find_package(Tumult REQUIRED COMPONENTS static)
            add_executable(game "{SOURCE}/sdk/examples/c-game/game.c")
            tumult_add_static_plugin(my-metric my-metric/my-metric.cpp)
            tumult_link_plugins(game director events expressions sheets story tables my-metric)
        """)
        self.do("cmake", "-B", "build")
        self.do("cmake", "--build", "build")
        content = SOURCE / "sdk/examples/game.yaml"
        self.assertEqual(self.do("build/game", content), self.do(BUILD / "bin/c_game", content))
        self.assertNotRegex(self.do("ldd", "build/game"), "zmq|tbb|tumult|Recast")
        self.assertNotRegex(self.do("nm", "-C", "build/game"), "dlopen|zmq_|Recorder|tumult::trees")

        (self.folder / "more.yaml").write_text(f"include: {content}\nplugins: {{my-metric: {{}}, trees: {{}}}}\n")
        refused = subprocess.run(["build/game", "more.yaml"], cwd=self.folder, capture_output=True, text=True)
        self.assertRegex(refused.stderr, r"^[^\n]*unknown plugin `trees`[^\n]*tumult_link_plugins[^\n]*\s*$")

    def test_the_packages_hold_a_working_program(self):
        self.do("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        deb, tarball = next(self.folder.glob("*.deb")), next(self.folder.glob("*.tar.gz"))
        self.assertIn("libzmq5", self.do("dpkg-deb", "--field", deb, "Depends"))
        self.do("dpkg-deb", "--extract", deb, "deb")
        self.do("tar", "xf", tarball)
        for program in (self.folder / "deb/usr/bin/tumult", next(self.folder.glob("tumult-*/bin/tumult"))):
            self.assertEqual(json.loads(self.do(program, "run", "station/calm", "--json"))["time"], 5400)

    @unittest.skipUnless((SOURCE / ".git").exists(), "the source is not a git checkout")
    def test_a_project_can_fetch_tumult_without_its_tests_link_recording_or_threads(self):
        (self.folder / "CMakeLists.txt").write_text(f"""
            cmake_minimum_required(VERSION 3.25)
            project(game LANGUAGES C CXX)
            include(FetchContent)
            FetchContent_Declare(Tumult GIT_REPOSITORY "{SOURCE.as_uri()}" GIT_TAG HEAD)
            FetchContent_MakeAvailable(Tumult)
            add_executable(game game.c)
            target_link_libraries(game PRIVATE Tumult::tumult)
            tumult_add_plugin(headcount "{SOURCE}/sdk/examples/c-plugin/headcount.c")
            add_executable(static_game game.c)
            tumult_link_plugins(static_game calendar)
        """)
        (self.folder / "game.c").write_text("""
            #include <tumult/host.h>
            int main(void) {
              tumult_options options = {sizeof options, 0, "", "plugins: {calendar: {}}"};
              tumult_world* world;
              return tumult_create(&options, &world) || tumult_step(world, 10);
            }
        """)
        self.do("cmake", "-B", "build", "-G", "Ninja", "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0",
                "-DTUMULT_LINK=OFF", "-DTUMULT_RECORDING=OFF", "-DTUMULT_THREADS=OFF")
        self.assertNotRegex(self.do("ninja", "-C", "build", "-t", "targets", "all"), r"(?m)^(test_|tumult-bench)")
        self.do("cmake", "--build", "build", "--target", "game", "static_game", "calendar_plugin", "headcount_plugin")
        self.do("build/game")
        self.do("build/static_game")
        self.assertNotIn("zmq", self.do("ldd", "build/game"))


if __name__ == "__main__":
    unittest.main()

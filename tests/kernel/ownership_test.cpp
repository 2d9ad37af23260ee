// Who owns a name, in what order plugins start, and how the ABI grows.
#include "kernel/hosted.hpp"

namespace kernel_tests {
namespace {

void define_speed(tumult::Setup& setup) {
  setup.column<float>(setup.table("ships", ""), "speed", "Knots", {.initial = 7});
}

void define_for_content(tumult::Setup& setup, const std::string& name, std::uint32_t flags) {
  setup.column<float>(setup.table("ships", "", {TUMULT_FROM_CONTENT}), name, "",
                      {.flags = TUMULT_FROM_CONTENT | flags});
}

float new_ships(Game game, const std::string& column) {
  const Stage world(game.options());
  return world.get<float>("ships", column, world.spawn("ships"));
}

TEST(Ownership, ContentsInitialValueWinsWhicheverDeclaresFirst) {
  const auto zero = [](tumult::Setup& setup) { define_for_content(setup, "speed", 0); };
  const auto type_alone = [](tumult::Setup& setup) { define_for_content(setup, "speed", TUMULT_NO_INITIAL); };
  EXPECT_EQ(new_ships({define_speed, zero}, "speed"), 0);
  EXPECT_EQ(new_ships({zero, define_speed}, "speed"), 0);
  EXPECT_EQ(new_ships({define_speed, type_alone}, "speed"), 7);
  EXPECT_EQ(new_ships({type_alone, define_speed}, "speed"), 7);
}

TEST(Ownership, APrivateColumnLeavesItsNameToContent) {
  const Game game{
      [](tumult::Setup& setup) { setup.private_column<float>(setup.table("ships", ""), "goal", "", {.initial = 3}); },
      [](tumult::Setup& setup) { define_for_content(setup, "goal", 0); }};
  EXPECT_EQ(new_ships(game, "goal"), 0);
  EXPECT_EQ(new_ships(game, "first.goal"), 3);
  Game imposter{[](tumult::Setup& setup) { define_for_content(setup, "second.goal", 0); }};
  EXPECT_THAT(errors_in(imposter.options()), HasSubstr("`second.goal` may not hold a dot"));
}

TEST(Ownership, ContentCannotGiveAGuardedColumnAValue) {
  Game game{
      [](tumult::Setup& setup) { setup.guarded_column<float>(setup.table("ships", ""), "speed", "", {.initial = 7}); },
      [](tumult::Setup& setup) { define_for_content(setup, "speed", 0); }};
  EXPECT_THAT(errors_in(game.options()), HasSubstr("`ships.speed` is kept by the plugin `first`"));
}

TEST(Stages, RunInTheirOrderWhateverThePluginsOrder) {
  std::string order;
  const auto at = [&order](tumult::Setup& setup, int connect, int start, char letter) {
    setup.on_connect([&order, letter](tumult::Setup&) { order += letter; }, connect);
    setup.on_start([&order, letter](Call&) { order += static_cast<char>(letter - 'a' + 'A'); }, start);
  };
  Game game{[&](tumult::Setup& setup) {
              at(setup, TUMULT_STAGE_FINISH, TUMULT_STAGE_VERIFY, 'd');
              at(setup, TUMULT_STAGE_DEFINE, TUMULT_STAGE_POPULATE, 'b');
            },
            [&](tumult::Setup& setup) {
              at(setup, TUMULT_STAGE_COMPILE, TUMULT_STAGE_DERIVE, 'c');
              at(setup, TUMULT_STAGE_LINK, TUMULT_STAGE_START, 'a');
            }};
  const World world(game.options());
  EXPECT_EQ(order, "abcdABCD");
}

TEST(Names, AStrangerToAClosedSetIsAnErrorAndANearMissInAnOpenOneAWarning) {
  const auto expecting = [](bool open, const char* name) {
    return Game{[=](tumult::Setup& setup) {
                  setup.expect_name("room", name, {"rooms.yaml", 3, 4});
                },
                [=](tumult::Setup& setup) {
                  setup.name_set("room", open);
                  for (const char* room : {"Galley", "Cell 20"}) setup.name("room", room);
                }};
  };
  const auto warnings = [&](const char* name) { return World(expecting(true, name).options()).warnings(); };
  EXPECT_EQ(errors_in(expecting(false, "Galley").options()), "");
  EXPECT_EQ(errors_in(expecting(false, "Galely").options()),
            "rooms.yaml:3:4: error: unknown room `Galely`; did you mean `Galley`?");
  EXPECT_EQ(warnings("galley"), "rooms.yaml:3:4: warning: unknown room `galley`; did you mean `Galley`?");
  EXPECT_EQ(warnings("Brig"), "");
  EXPECT_EQ(warnings("Cell 21"), "");
}

TEST(Names, AColumnOfASetThatNobodyHasIsAWarning) {
  EXPECT_THAT(World(from_text("plugins: {tables: {tables: {crew: {columns: {kind: name of archetyp}}}}}")).warnings(),
              HasSubstr("`archetyp`; did you mean `archetype`?"));
}

TEST(Names, AnUnknownCommandSaysWhichPluginHasIt) {
  EXPECT_THAT(errors_in("timeline: [{at: 1s, do: nest.feed}]"), HasSubstr("the plugin `colony` has `nest.feed`"));
}

TEST(Abi, ADeclarationThatLacksARequiredMemberIsRefusedByName) {
  const tumult_callback idle{[](void*, tumult_call*) -> tumult_status { return TUMULT_OK; }, nullptr};
  const auto errors = [](auto tumult_kernel::*function, auto... arguments) {
    Game game{[&](tumult::Setup& setup) { (setup.kernel().*function)(setup.scope(), arguments...); }};
    return errors_in(game.options());
  };
  const auto system = [&](tumult_system_spec spec) { return errors(&tumult_kernel::add_system, &spec); };
  EXPECT_EQ(system({.size = sizeof(tumult_system_spec), .name = "tide", .callback = idle}), "");
  EXPECT_THAT(system({.size = sizeof(tumult_system_spec), .name = "tide"}), HasSubstr("`tide` has no `callback`"));
  EXPECT_THAT(system({.size = sizeof(tumult_system_spec), .callback = idle}), HasSubstr("`first` has no `name`"));
  EXPECT_THAT(system({.name = "tide", .callback = idle}), HasSubstr("the system of the plugin `first` has no `size`"));

  const auto command = [&](tumult_command_spec spec) { return errors(&tumult_kernel::add_command, &spec); };
  constexpr std::uint32_t size = sizeof(tumult_command_spec);
  EXPECT_EQ(command({.size = size, .name = "sail", .callback = idle}), "");
  EXPECT_THAT(command({.size = size, .name = "sail"}), HasSubstr("the command `sail` has no `callback`"));
  EXPECT_THAT(command({.size = size, .callback = idle}), HasSubstr("`first` has no `name`"));
  EXPECT_THAT(command({.name = "sail", .callback = idle}), HasSubstr("`first` has no `size`"));
  EXPECT_THAT(command({.size = size, .name = "sail", .param_count = 1, .callback = idle}),
              HasSubstr("the command `sail` has no `params`"));

  const tumult_field record{.name = "wreck", .type = "object", .field_count = 2};
  EXPECT_THAT(errors(&tumult_kernel::add_topic, &record), HasSubstr("the field `wreck` has no `fields`"));
  EXPECT_THAT(errors(&tumult_kernel::add_outcome, "wrecks", "", tumult_callback{}),
              HasSubstr("the outcome `wrecks` has no `callback`"));
  EXPECT_THAT(errors(&tumult_kernel::on, 0U, 0, tumult_callback{}), HasSubstr("`first` has no `callback`"));
  EXPECT_THAT(errors(&tumult_kernel::provide, "tides/1", nullptr, &idle, nullptr), HasSubstr("`first` has no `name`"));
}

TEST(Abi, AnOlderSpecIsReadOnlyAsFarAsItsSize) {
  Game game{[](tumult::Setup& setup) {
    setup.table("ships", "");
    tumult_column_spec spec{offsetof(tumult_column_spec, names), TUMULT_SYMBOL, 1, 0, "ships", "flag", ""};
    spec.names = "past the end";
    EXPECT_EQ(setup.kernel().define_column(setup.scope(), &spec)->names, nullptr);
  }};
  EXPECT_EQ(errors_in(game.options()), "");
}

TEST(Abi, ANewerSpecAndNewerOptionsAreReadAsFarAsTheyAreKnown) {
  Game game{[](tumult::Setup& setup) {
    struct {
      tumult_table_spec known;
      std::array<char, 40> later;
    } spec{{sizeof(spec), TUMULT_GLOBAL, "purse", ""}, {'x'}};
    setup.kernel().define_table(setup.scope(), &spec.known);
  }};
  tumult_world* made = nullptr;
  game.options().pass_to([&made](const tumult_options* known) {
    struct {
      tumult_options known;
      std::array<char, 40> later;
    } options{*known, {'x'}};
    options.known.size = sizeof(options);
    return tumult_create(&options.known, &made);
  });
  EXPECT_EQ(World(made).table("purse").rows(), 1U);
}

TEST(Abi, AFunctionTableMayBeOlderOrNewerThanItsUser) {
  struct Older {
    std::uint32_t size;
    int (*one)();
  };
  struct Newer {
    std::uint32_t size;
    int (*one)();
    int (*two)();
  };
  // Memory goes on past the older table, and holds what must not be called.
  static constexpr Newer older{sizeof(Older), [] { return 1; }, [] { return -1; }};
  static constexpr Newer newer{sizeof(Newer), [] { return 1; }, [] { return 2; }};
  Game game{[](tumult::Setup& setup) {
              setup.provide("older/1", "", &older, nullptr);
              setup.provide("newer/1", "", &newer, nullptr);
            },
            [](tumult::Setup& setup) {
              EXPECT_EQ(setup.service<Newer>("older/1").functions->one(), 1);
              EXPECT_EQ(setup.service<Newer>("older/1").functions->two, nullptr);
              EXPECT_EQ(setup.service<Older>("newer/1").functions->one(), 1);
              EXPECT_EQ(setup.service<Newer>("newer/1").functions->two(), 2);
            }};
  EXPECT_EQ(errors_in(game.options()), "");
}

TEST(Abi, APluginThatNeedsANewerKernelIsRefusedByName) {
  tumult_plugin plugin{sizeof(plugin),           TUMULT_ABI_VERSION, "futurist", "", "", [](tumult_call*) { return 0; },
                       sizeof(tumult_kernel) + 8};
  EXPECT_THAT(errors_in({.text = "{}", .plugins = {&plugin}}),
              AllOf(HasSubstr("`futurist`"), HasSubstr("needs a newer Tumult")));
  plugin.size = offsetof(tumult_plugin, kernel_size);
  EXPECT_EQ(errors_in({.text = "{}", .plugins = {&plugin}}), "");
}

}  // namespace
}  // namespace kernel_tests

// What the kernel works out from declared access, and what it offers in place of each plugin's own.
#include <random>

#include "kernel/hosted.hpp"

namespace kernel_tests {
namespace {

/// A row of cells, in which each takes one more than the cell before it has.
Game counting_along(bool declares_any_row, bool writes_the_next = false) {
  return {[=](tumult::Setup& setup) {
    const Table cells = setup.table("cells", "");
    const auto count = setup.column<std::uint32_t>(cells, "count", "");
    if (declares_any_row) setup.reads(count);
    setup.on_start([=](Call& call) { call.spawn(cells, 100); });
    setup.system({.name = "count", .table = cells, .chunk = 10}, [=](Call& call) {
      const std::span all = count.all();
      for (Row row = std::max(call.begin(), 1U); row < call.end(); ++row) {
        writes_the_next ? ++all[row - 1] : all[row] = all[row - 1] + 1;
      }
    });
  }};
}

TEST(Access, ChunksThatReadWhatOthersWriteRunOneAfterAnother) {
  Game game = counting_along(true);
  const World world(game.options("{}", TUMULT_EAGER_THREADS | TUMULT_PROFILE, 4));
  world.step();
  EXPECT_EQ(world.column<std::uint32_t>("cells", "count")[99], 99U);
  EXPECT_EQ(world.call("profile").at(0)["serial_because"].text(),
            "it writes `cells.count`, and uses it at other rows too");
}

TEST(Access, TheCheckCatchesReadingAndWritingOtherRowsThroughRawCells) {
  Game reading = counting_along(false);
  EXPECT_THAT(refusal([&] { Stage(reading.options()).step(); }),
              HasSubstr("undeclared read at other rows than its own: cells.count"));
  Game writing = counting_along(false, true);
  EXPECT_THAT(refusal([&] { Stage(writing.options()).step(); }),
              HasSubstr("undeclared write of cells.count at other rows"));
}

TEST(Access, AServiceOfOwnRowsIsParallelUntilItIsUsedAtAnyRow) {
  Game game{[](tumult::Setup& setup) {
    const Table cells = setup.table("cells", "");
    const auto count = setup.column<float>(cells, "count", "");
    const tumult::Setup service = setup.part();
    service.reads_own(count);
    setup.inherit(service.scope());
    setup.removes(cells);
    EXPECT_TRUE(setup.parallel_over(cells));
    EXPECT_FALSE(setup.parallel_over(setup.part().table("others", "")));
    setup.inherit_any_row(service.scope());
    EXPECT_FALSE(setup.parallel_over(cells));
  }};
  EXPECT_EQ(errors_in(game.options()), "");
}

TEST(Messages, ForTheSameTickReachALaterSystemInTheOrderOfRows) {
  std::vector<Row> seen;
  Game game{[&seen](tumult::Setup& setup) {
    const Table cells = setup.table("cells", "");
    const Table notes = setup.table("notes", "", {TUMULT_QUEUE | TUMULT_SAME_TICK | TUMULT_PRIVATE});
    const auto from = setup.column<Row>(notes, "from", "");
    setup.on_start([=](Call& call) { call.spawn(cells, 6); });
    setup.part().system({.name = "write", .phase = tumult::Phase::sense, .table = cells, .chunk = 2}, [=](Call& call) {
      tumult::Sender<Row>(notes, from).send(call, cells.id(5 - call.begin()), call.begin());
    });
    setup.system({.name = "read"},
                 [&seen, from](Call&) { seen.insert(seen.end(), from.all().begin(), from.all().end()); });
  }};
  const World world(game.options("{}", TUMULT_EAGER_THREADS, 4));
  world.step(2);
  EXPECT_THAT(seen, ElementsAre(0, 2, 4, 0, 2, 4));
  EXPECT_EQ(world.table("first.notes").rows(), 0U);
}

/// Crew with names and a wage, who own tools.
struct Crew {
  explicit Crew(const tumult::Setup& setup)
      : table(setup.spawns(setup.table("crew", ""))),
        name(setup.part().column<Symbol>(table, "name", "")),
        wage(setup.column<float>(table, "wage", "")),
        tools(setup.table("tools", "", {.owner = "crew"})),
        owner(tools.find("owner")),
        by_name(setup, name),
        by_owner(setup, owner) {}

  Table table;
  tumult::Write<Symbol> name;
  tumult::Write<float> wage;
  Table tools;
  tumult::Write<Id> owner;
  tumult::Index<Symbol> by_name;
  tumult::Index<Id> by_owner;
};

/// One of a few names, or the empty text.
std::string any_name(std::mt19937& luck) { return std::string("abcdefghijk").substr(luck() % 12); }

void change_at_random(const Call& call, const Crew& crew, std::mt19937& luck) {
  const Row any = crew.table.rows() != 0 ? luck() % crew.table.rows() : tumult::no_row;
  const std::uint32_t action = any != tumult::no_row ? luck() % 4 : 0;
  const Symbol name = call.intern(any_name(luck));
  if (action == 0) crew.name[call.spawn(crew.table)] = name;
  if (action == 1) crew.owner[call.spawn(crew.tools)] = crew.table.id(any);
  if (action == 2) {
    call.touch(crew.name.raw(), any);
    crew.name[any] = name;
  }
  if (action == 3 && luck() % 4 != 0) {
    call.remove(crew.table, crew.table.id(any));
    call.remove_now();
  }
}

void expect_indexes_agree_with_a_scan(const Crew& crew, std::mt19937& luck) {
  const Symbol name = tumult::symbol(any_name(luck));
  if (name == Symbol::none) return;
  const auto names = crew.name.all();
  const auto first = std::find(names.begin(), names.end(), name);
  ASSERT_EQ(crew.by_name.find(name), first != names.end() ? first - names.begin() : tumult::no_row);
  std::vector<Row> scratch;
  Row listed = 0;
  for (const Id id : crew.table.ids()) {
    const auto rows = crew.by_owner.list(scratch, id);
    ASSERT_TRUE(std::ranges::is_sorted(rows));
    for (const Row row : rows) ASSERT_EQ(crew.owner[row], id);
    listed += rows.size();
  }
  ASSERT_EQ(listed, crew.tools.rows());
}

TEST(Indexes, AgreeWithAScanThroughAnySpawnsRenamesRemovalsAndLoads) {
  std::mt19937 luck(7);
  Game game{[&luck](tumult::Setup& setup) {
    const Crew& crew = setup.keep<Crew>(setup);
    setup.system({.name = "churn"}, [&](Call& call) {
      for (int turn = 0; turn < 20; ++turn) {
        change_at_random(call, crew, luck);
        if (luck() % 3 == 0) expect_indexes_agree_with_a_scan(crew, luck);
      }
    });
  }};
  const World world(game.options());
  std::string save(world.save());
  for (int round = 0; round < 60; ++round) {
    world.step(2);
    const auto names = world.column<Symbol>("crew", "name");
    for (Symbol& name : names.all()) name = luck() % 4 == 0 ? world.intern(any_name(luck)) : name;
    world.commit(names);
    if (luck() % 4 == 0) save = world.save();
    if (luck() % 4 == 0) world.load(save);
  }
  EXPECT_GT(world.table("tools").rows(), 0U);
}

Game paying_crew(int& restored) {
  return {[](tumult::Setup& setup) {
            const Crew& crew = setup.keep<Crew>(setup);
            setup.on_start([&crew](Call& call) { crew.name[call.spawn(crew.table, 3) + 1] = call.intern("Ann"); });
            setup.command({"pay", "", {{"who", "row of crew"}, {"wage", "number"}}},
                          [&crew](Call& call, Value params, Json&) {
                            const Row row = crew.table.row(params["who"].id());
                            call.touch(crew.wage.raw(), row);
                            crew.wage[row] = params["wage"].real();
                            if (crew.wage[row] < 0) throw tumult::Error("nobody pays to work");
                          });
          },
          [&restored](tumult::Setup& setup) { setup.on_restore([&restored](Call&) { ++restored; }); }};
}

TEST(Commands, TakeARowByItsNameOrItsId) {
  int restored = 0;
  Game game = paying_crew(restored);
  const World world(game.options());
  world.call("pay", R"({"who": "Ann", "wage": 5})");
  world.call("pay", R"({"who": 4294967298, "wage": 6})");
  EXPECT_EQ(json_of(world.call("world.read", R"({"table": "crew"})")["columns"]["wage"]), "[0,5,6]");
  EXPECT_THAT(refusal_of(world, "pay", R"({"who": "Anne", "wage": 5})"), HasSubstr("did you mean `Ann`?"));
  EXPECT_THAT(World(game.options("timeline: [{at: 1s, do: pay, with: {who: Anne, wage: 1}}]")).warnings(),
              HasSubstr("did you mean `Ann`?"));
}

TEST(Commands, ARefusalPutsBackWhatWasTouchedAndTroublesNoOtherPlugin) {
  int restored = 0;
  Game game = paying_crew(restored);
  const World world(game.options());
  const std::string before = world.hash();
  EXPECT_THAT(refusal_of(world, "pay", R"({"who": "Ann", "wage": -5})"), HasSubstr("nobody pays"));
  EXPECT_EQ(world.hash(), before);
  EXPECT_EQ(restored, 0);
}

TEST(Removal, HooksSeeEachRowWhileItIsStillThereThoseThatGoWithItsOwnerToo) {
  std::vector<Id> owners;
  Game game{[&owners](tumult::Setup& setup) {
    const Crew& crew = setup.keep<Crew>(setup);
    setup.on_remove(crew.tools, [&](Call&, Row row) { owners.push_back(crew.owner[row]); });
  }};
  const Stage world(game.options());
  const Id ann = world.spawn("crew", R"({"name": "Ann"})");
  for (int tool = 0; tool < 2; ++tool) world.spawn("tools", R"({"owner": "Ann"})");
  world.call("world.remove", R"({"table": "crew", "ids": ["Ann", "Ann"]})");
  EXPECT_THAT(owners, ElementsAre(ann, ann));
}

TEST(Faults, AreCountedAndToldSparinglyUnlessTheHostStopsOnThem) {
  Game game{[](tumult::Setup& setup) {
    setup.system({.name = "slip"}, [](Call& call) {
      call.fault({"rules.yaml", 2, 5}, {}, Id::none, "division by zero");
    });
  }};
  const World world(game.options());
  world.subscribe("fault");
  world.step(150);
  std::vector<std::int64_t> counts;
  for (const Document& record : world.poll()) counts.push_back(record["count"].integer());
  EXPECT_THAT(counts, ElementsAre(1, 10, 100));
  EXPECT_EQ(json_of(world.call("faults")),
            R"([{"place":"rules.yaml:2:5","count":150,"text":"rules.yaml:2:5: division by zero"}])");
  EXPECT_THAT(refusal([&] { World(game.options("{}", TUMULT_STOP_ON_FAULT)).step(); }),
              HasSubstr("rules.yaml:2:5: division by zero"));
}

}  // namespace
}  // namespace kernel_tests

// What a host may supply or keep for itself: files, memory, threads, and when content is read again.
#include <tumult/recording.h>

#include <atomic>
#include <map>
#include <new>
#include <set>
#include <thread>

#include "kernel/hosted.hpp"
#include "support/archive.hpp"

namespace kernel_tests {
namespace {

/// An allocator that knows what is outstanding, and can run out.
struct CountingHeap {
  static void* allocate(void* self, std::uint64_t bytes, std::uint64_t alignment) {
    auto& heap = *static_cast<CountingHeap*>(self);
    if (heap.total() + bytes > heap.limit) return nullptr;
    EXPECT_LE(alignment, 64U);
    return heap.blocks.emplace(static_cast<char*>(operator new (bytes, std::align_val_t{64})), bytes).first->first;
  }
  static void release(void* self, void* memory, std::uint64_t bytes) {
    auto& blocks = static_cast<CountingHeap*>(self)->blocks;
    EXPECT_EQ(blocks.extract(static_cast<char*>(memory)).mapped(), bytes);
    operator delete (memory, std::align_val_t{64});
  }

  std::uint64_t total() const {
    std::uint64_t sum = 0;
    for (const auto& block : blocks) sum += block.second;
    return sum;
  }
  bool gave(const void* memory) const { return blocks.contains(static_cast<char*>(const_cast<void*>(memory))); }

  std::map<char*, std::uint64_t> blocks;
  std::uint64_t limit = UINT64_MAX;
  tumult_allocator allocator{sizeof(tumult_allocator), this, allocate, release};
};

TEST(Allocator, GivesEveryTableItsMemoryIsCountedExactlyAndGetsItAllBack) {
  CountingHeap heap;
  Options options = from_text("plugins: {colony: {ants: 1000}}");
  const World plain(options);
  options.allocator = &heap.allocator;
  {
    const World world(options);
    for (int round = 0; round < 3; ++round) {
      world.step(8);
      EXPECT_TRUE(heap.gave(world.column<float>("ants", "energy").all().data()));
      EXPECT_TRUE(heap.gave(world.table("ants").ids().data()));
      EXPECT_EQ(world.bytes_in_use(), heap.total());
      world.load(std::string(world.save()));
    }
    const World copy = world.fork();
    EXPECT_EQ(world.bytes_in_use() + copy.bytes_in_use(), heap.total());
    plain.step(24);
    EXPECT_EQ(world.hash(), plain.hash());
    EXPECT_GT(plain.bytes_in_use(), plain.table("ants").rows() * 20U);
  }
  EXPECT_EQ(heap.total(), 0U);
}

TEST(Allocator, ThatRunsOutAtAnyPointFailsTheCallAndLeaksNothing) {
  CountingHeap heap;
  Options options = from_text(colony);
  options.allocator = &heap.allocator;
  std::set<bool> outcomes;
  for (heap.limit = 0; heap.limit < 60'000; heap.limit = heap.limit * 3 / 2 + 64) {
    const std::string failure = refusal([&] {
      const World world(options);
      world.step(12);
      world.load(std::string(world.save()));
    });
    EXPECT_THAT(failure, testing::AnyOf("", HasSubstr("out of memory")));
    EXPECT_EQ(heap.total(), 0U);
    outcomes.insert(failure.empty());
  }
  EXPECT_EQ(outcomes.size(), 2U);
}

/// A job system that gives each item a thread, or else does all of them at once, backwards.
struct ThreadPerItem {
  static void* enqueue(void* self, tumult_task task, std::uint32_t count, void* context) {
    auto& system = *static_cast<ThreadPerItem*>(self);
    system.most_items = std::max(system.most_items, count);
    for (std::uint32_t item = count; item-- > 0;) {
      system.threaded ? void(system.running.emplace_back(task, item, item + 1, context))
                      : task(item, item + 1, context);
    }
    return system.threaded ? &system.running : nullptr;
  }
  static void finish(void* /*self*/, void* handle) {
    for (std::thread& thread : std::exchange(*static_cast<std::vector<std::thread>*>(handle), {})) thread.join();
  }

  bool threaded;
  std::uint32_t most_items = 0;
  std::vector<std::thread> running{};
  tumult_jobs jobs{sizeof(tumult_jobs), 5, this, enqueue, finish};
};

TEST(Jobs, TheHostsSystemRunsEachChunkOnceWithAWorkerOfItsOwn) {
  for (const bool threaded : {false, true}) {
    std::array<std::atomic<int>, 5> busy{};
    Game game{[&](tumult::Setup& setup) {
      const Table things = setup.table("things", "");
      const auto visits = setup.column<std::uint32_t>(things, "visits", "");
      setup.system({.name = "visit", .table = things, .chunk = 8}, [&busy, visits](Call& call) {
        EXPECT_EQ(++busy.at(call.worker()), 1);
        for (std::uint32_t& count : call.mine(visits)) ++count;
        --busy.at(call.worker());
      });
    }};
    ThreadPerItem system{threaded};
    Options options = game.options("{}", TUMULT_EAGER_THREADS);
    options.jobs = &system.jobs;
    const World world(options);
    world.call("world.spawn", R"({"table": "things", "count": 333})");
    world.step(10);
    const auto visits = world.column<std::uint32_t>("things", "visits").all();
    EXPECT_EQ(std::ranges::count(visits, 10U), 333);
    EXPECT_EQ(system.most_items, 5U);
  }
}

TEST(Jobs, ThatLackAFunctionAreRefused) {
  const tumult_jobs jobs{sizeof(jobs), 2, nullptr, ThreadPerItem::enqueue, nullptr};
  Options options = from_text(colony);
  options.jobs = &jobs;
  EXPECT_THAT(errors_in(options), HasSubstr("`finish`"));
}

TEST(Archive, PathsComeFromItsRootWhateverTheWorkingFolderAndTheDiskHold) {
  support::Archive archive;
  archive.files = {{"/ai/game.yaml", "include: [./parts/../base.yaml, 'tumult:configs/common.yaml']"},
                   {"/ai/base.yaml", colony},
                   {"tumult:configs/common.yaml", "include: ../seed.yaml"},
                   {"tumult:seed.yaml", "seed: 9"}};
  Options options = from_file("ai/game.yaml");
  options.files = &archive.source;
  EXPECT_EQ(World(options).hash(), World(from_text(colony + "seed: 9")).hash());
}

TEST(Archive, ARecordingReplaysFromIt) {
  const support::Scratch folder;
  support::Archive archive;
  archive.files = {{"/ai/game.yaml", colony}};
  Options options = from_file("ai/game.yaml");
  options.files = &archive.source;
  {
    const World world(options);
    tumult::succeed(tumult_record(world.raw(), folder.path("run").c_str(), 0));
    world.step(5);
  }
  const char* json = nullptr;
  options.scenario.clear();
  options.pass_to([&](const tumult_options* raw) { return tumult_replay(folder.path("run").c_str(), raw, &json); });
  EXPECT_THAT(json, HasSubstr(R"("hashes":7,"finished":true,"same_content":true,"difference":null)"));
}

TEST(Reload, GivesWhatLoadingASaveIntoTheNewContentWouldAndKeepsUnpolledRecords) {
  const support::Scratch folder;
  const Options options = from_file(folder.write("game.yaml", colony));
  const World world(options);
  world.subscribe("");
  world.step(25);
  const World witness(options);
  witness.subscribe("");
  witness.step(25);
  const Symbol queen = world.intern("queen");

  folder.write("game.yaml", "plugins: {colony: {ants: 80}}");
  const World patched(options);
  patched.load(world.save());
  world.reload();
  const std::vector<Document> records = world.poll();
  ASSERT_EQ(records.size(), witness.poll().size() + 1);
  EXPECT_EQ(records.front()["topic"].text(), "ant.death");
  EXPECT_EQ(records.back()["topic"].text(), "state.load");
  for (const World* each : {&world, &patched, &witness}) each->step(10);
  EXPECT_EQ(world.hash(), patched.hash());
  EXPECT_NE(world.hash(), witness.hash());
  EXPECT_FALSE(world.poll().empty());
  world.save_file(folder.path("save"));
  EXPECT_EQ(world.text(queen), "queen");
}

TEST(Reload, ThatIsRefusedLeavesTheWorldAndItsPointersAsTheyWere) {
  const support::Scratch folder;
  const World world(from_file(folder.write("game.yaml", colony)));
  world.step(5);
  const Table ants = world.table("ants");
  const std::string hash = world.hash();
  folder.write("game.yaml", "plugins: {colony: {atns: 80}}");
  EXPECT_THAT(refusal([&] { world.reload(); }), HasSubstr("game.yaml:1:20"));
  EXPECT_THAT(refusal([&] { world.reload(from_text(sketch("{}"))); }), HasSubstr("which this scenario lacks"));
  tumult::succeed(tumult_record(world.raw(), folder.path("run").c_str(), 0));
  EXPECT_THAT(refusal([&] { world.reload(from_text(colony)); }), HasSubstr("stop it before reloading"));
  EXPECT_EQ(world.hash(), hash);
  EXPECT_EQ(world.table("ants"), ants);

  tumult::succeed(tumult_stop_recording(world.raw()));
  const World previous = world.reload(from_text(colony));
  EXPECT_EQ(previous.table("ants"), ants);
  EXPECT_EQ(previous.hash(), world.hash());
}

TEST(Values, RecordsAndResultsSayTheSameAsTheirJson) {
  const Stage as_json(from_text(colony));
  const Stage as_values(from_text(colony));
  as_json.step(25);
  as_values.step(25);
  const std::vector<Document> records = as_json.poll();
  ASSERT_FALSE(records.empty());
  for (const Document& expected : records) {
    const tumult_value* record = tumult_poll_value(as_values.raw());
    EXPECT_EQ(json_of(Value(record)), json_of(expected));
    EXPECT_EQ(tumult_member(record, "ant")->number, expected["ant"].number());
    EXPECT_EQ(tumult_member(record, "bee"), nullptr);
  }
  EXPECT_FALSE(as_values.next_record());

  const char* const params = R"({"table": "ants", "count": 3})";
  const tumult_value* result = nullptr;
  ASSERT_EQ(tumult_command_value(as_values.raw(), "world.spawn", params, &result), TUMULT_OK);
  EXPECT_EQ(json_of(Value(result)), json_of(as_json.call("world.spawn", params)));
}

TEST(Columns, WhoseLanesComeFromContentAreSplitAndReadByRow) {
  Game game{[](tumult::Setup& setup) {
    const tumult::Table shelves = setup.table("shelves", "");
    const auto loads = setup.column<float>(shelves, "loads", "", {.lanes = 3});
    setup.system({.name = "stock", .table = shelves, .chunk = 2}, [loads](Call& call) {
      for (float& load : call.mine(loads)) ++load;
    });
  }};
  const Stage world(game.options());
  const Id last = world.call("world.spawn", R"({"table": "shelves", "count": 3})")["ids"].at(2).id();
  world.set("shelves", "loads", last, 5.0F);
  world.step();
  EXPECT_EQ(cells_of(world, "shelves"), R"({"loads":[[1,1,1],[1,1,1],[6,1,1]]})");
  EXPECT_EQ(world.get<float>("shelves", "loads", last), 6);
}

TEST(Commits, TakeANameOfTheColumnsSetThatNothingInternedAndAreRefusedAfterAFailure) {
  Game game{[](tumult::Setup& setup) {
    setup.name("mood", "calm");
    setup.column<tumult::Symbol>(setup.table("crew", ""), "mood", "", {.names = "mood"});
    setup.system({.name = "sink"}, [](Call&) { throw tumult::Error("sunk"); });
  }};
  const Stage world(game.options());
  world.set("crew", "mood", world.spawn("crew"), tumult::symbol("calm"));
  EXPECT_EQ(cells_of(world, "crew"), R"({"mood":["calm"]})");
  const auto moods = world.column<tumult::Symbol>("crew", "mood");
  EXPECT_EQ(tumult_step(world.raw(), 1), TUMULT_FAILED);
  EXPECT_EQ(tumult_commit(world.raw(), moods.raw()), TUMULT_FAILED);
}

TEST(Callbacks, MayNotRunOrChangeTheirOwnWorldThroughTheHostsFunctions) {
  const World other(from_text(colony));
  const World* own = nullptr;
  std::vector<std::string> refusals;
  Game game{[&](tumult::Setup& setup) {
    setup.system({.name = "meddle"}, [&](Call&) {
      refusals = {refusal([&] { own->step(); }),
                  refusal([&] { own->hash(); }),
                  refusal([&] { own->save(); }),
                  refusal([&] { own->reload(); }),
                  refusal([&] { tumult::succeed(tumult_record(own->raw(), "", 0)); }),
                  refusal([&] { tumult::succeed(tumult_stop_recording(own->raw())); })};
      other.step();
    });
  }};
  const World world(game.options());
  own = &world;
  world.step();
  EXPECT_THAT(refusals, AllOf(testing::SizeIs(6), testing::Each(HasSubstr("inside one of the world's own callbacks"))));
  EXPECT_EQ(world.tick(), 1);
  EXPECT_EQ(other.tick(), 1);
}

}  // namespace
}  // namespace kernel_tests

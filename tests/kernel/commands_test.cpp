#include <cmath>
#include <map>
#include <random>

#include "kernel/worlds.hpp"

namespace kernel_tests {
namespace {

const std::string crew = sketch(
    "{crew: {name: {type: symbol}, age: {type: u8}, at: {type: f32, lanes: 3}, friend: {type: id, target: crew},"
    " big: {type: u64}, key: {type: u32, guarded: true}}}");

std::string answer_to(const World& world, const std::string& request) {
  return tumult_request(world.raw(), request.data(), request.size());
}

TEST(Commands, CellsGoInAndComeOutExactly) {
  const Stage world(from_text(crew));
  world.spawn("crew", R"({"name": "Zoë \"Z\"", "age": 255, "at": [0.1, 2], "big": 18446744073709551615})");
  world.spawn("crew", R"({"friend": "Zoë \"Z\""})");
  EXPECT_THAT(answer_to(world, R"({"method": "world.read", "params": {"table": "crew"}})"),
              HasSubstr(R"("name":["Zoë \"Z\"",""],"age":[255,0],"at":[[0.1,2,0],[0,0,0]],"friend":[0,4294967296],)"
                        R"("big":[18446744073709551615,0])"));
}

TEST(Commands, ARowIsFoundByItsSlotWhereverItHasMoved) {
  const Stage world(from_text(crew));
  world.spawn("crew", R"({"name": "Ann"})");
  const Id last = world.spawn("crew");
  world.call("world.remove", R"({"table": "crew", "ids": ["#0"]})");
  EXPECT_EQ(world.named("crew", "#1"), last);
  for (const char* name : {"#0", "#2", "#", "#01", "#1x", "#-1", "#4294967297"})
    EXPECT_THAT(refusal([&] { return world.named("crew", name); }), HasSubstr("has no row")) << name;
}

TEST(Commands, ARefusedCommandChangesNothing) {
  const Stage world(from_text(crew));
  world.spawn("crew", R"({"name": "Ann"})");
  const std::string before = world.hash();
  const auto write = [&](const std::string& columns) {
    return refusal_of(world, "world.write", R"({"table": "crew", "columns": {"big": [5], )" + columns + "}}");
  };
  EXPECT_THAT(write(R"("age": [256])"), HasSubstr("crew.age holds u8, so it cannot take `256`"));
  EXPECT_THAT(write(R"("age": [1.5])"), HasSubstr("cannot take `1.5`"));
  EXPECT_THAT(write(R"("age": [1, 2])"), HasSubstr("2 values for 1 rows"));
  EXPECT_THAT(write(R"("at": [[1e39, 0, 0]])"), HasSubstr("crew.at holds f32"));
  EXPECT_THAT(write(R"("agee": [1])"), HasSubstr("did you mean `age`?"));
  EXPECT_THAT(write(R"("key": [1])"), HasSubstr("crew.key is kept by its plugin"));
  EXPECT_THAT(write(R"("friend": ["Anne"])"), HasSubstr("did you mean `Ann`?"));
  EXPECT_THAT(refusal_of(world, "world.spawn", R"({"table": "crew", "values": {"age": -1}})"),
              HasSubstr("cannot take"));
  EXPECT_THAT(refusal_of(world, "world.spawn", R"({"table": "crew", "count": 50000000})"), HasSubstr("the limits are"));
  EXPECT_THAT(refusal_of(world, "world.remove", R"({"table": "crew", "ids": ["Ann", 7]})"),
              HasSubstr("no row with the id"));
  EXPECT_EQ(world.hash(), before);
}

TEST(Commands, WhatARefusedCommandHadAskedForIsForgotten) {
  const Stage world(from_text(colony));
  EXPECT_EQ(refusal_of(world, "nest.feed", R"({"amount": 1, "as": "loan"})"), "ants take no loans");
  world.call("nest.feed", R"({"amount": 1})");
  EXPECT_EQ(world.table("ants").rows(), 40);
}

TEST(Commands, AChildRowCannotBeGivenAnOwnerThatIsNotThere) {
  const Stage world(from_text("plugins: {colony: {ants: 1}}"));
  EXPECT_THAT(refusal_of(world, "world.write", R"({"table": "trails", "columns": {"owner": [7]}})"),
              HasSubstr("`ants` has no row"));
  EXPECT_THAT(refusal_of(world, "world.spawn", R"({"table": "trails"})"), HasSubstr("needs an `owner`"));
}

TEST(Commands, AnIdNamesItsOwnRowUntilThatIsRemovedAndNeverAnother) {
  const Stage world(from_text(crew));
  std::mt19937 random(1);
  std::map<Id, std::uint64_t> living;
  std::vector<Id> dead;
  for (std::uint64_t turn = 0; turn < 600; ++turn) {
    if (living.empty() || random() % 5 < 3) {
      living[world.spawn("crew", R"({"big": )" + std::to_string(turn) + "}")] = turn;
      continue;
    }
    const auto doomed = std::next(living.begin(), random() % living.size());
    world.call("world.remove", R"({"table": "crew", "ids": [)" + tumult::Json().value(doomed->first).text() + "]}");
    dead.push_back(doomed->first);
    living.erase(doomed);
  }
  EXPECT_EQ(world.table("crew").rows(), living.size());
  for (const auto& [id, turn] : living) EXPECT_EQ(world.get<std::uint64_t>("crew", "big", id), turn);
  for (const Id id : dead) EXPECT_EQ(world.table("crew").row(id), tumult::no_row);
}

TEST(Commands, EachKindOfBadRequestHasItsJsonRpcCode) {
  const World world(from_text(colony));
  const auto code = [&](const std::string& request) {
    return Document(answer_to(world, request))["error"]["code"].integer();
  };
  EXPECT_EQ(code("{not json"), -32700);
  EXPECT_EQ(code("\"\xFF\""), -32700);
  EXPECT_EQ(code(std::string(100000, '[')), -32700);
  EXPECT_EQ(code(R"({"method": "step", "method": "describe"})"), -32700);
  EXPECT_EQ(code("42"), -32600);
  EXPECT_EQ(code(R"({"method": "step", "parms": {}})"), -32600);
  EXPECT_EQ(code(R"({"method": "nothing"})"), -32601);
  EXPECT_EQ(code(R"({"method": "step", "params": {"ticks": -1}})"), -32602);
  EXPECT_EQ(code(R"({"method": "step", "params": [1]})"), -32602);
  EXPECT_EQ(code(R"({"method": "step"})"), -32000);
  EXPECT_EQ(world.tick(), 0);
}

TEST(Commands, AReplyBearsTheRequestsIdAndANotificationGetsNone) {
  const World world(from_text(colony));
  EXPECT_EQ(answer_to(world, R"({"jsonrpc":"2.0","id":9007199254740993,"method":"nest.feed","params":{"amount":2}})"),
            R"({"jsonrpc":"2.0","id":9007199254740993,"result":2})");
  EXPECT_EQ(answer_to(world, R"({"jsonrpc":"2.0","method":"step","params":{"ticks":2}})"), "");
  EXPECT_EQ(world.tick(), 2);
}

TEST(Commands, StepGivesOnlyTheTopicsAskedFor) {
  const World world(from_text("plugins: {sketch: {systems: {a: {}}}}"));
  EXPECT_EQ(json_of(world.call("step", R"({"ticks": 1})")),
            R"({"time":1,"records":[{"time":0,"topic":"sketch.ran","system":"a"}]})");
  EXPECT_EQ(world.call("step", R"({"ticks": 2, "topics": ["sketch."]})")["records"].size(), 2);
  EXPECT_EQ(world.call("step", R"({"ticks": 2, "topics": ["ant"]})")["records"].size(), 0);
  EXPECT_EQ(world.call("step", R"({"ticks": 2, "topics": []})")["records"].size(), 0);
}

TEST(Commands, TheTimelineRunsInOrderOfTimeAndARefusalIsARecord) {
  Stage world(
      from_text("plugins: {colony: {ants: 0}}\ntimeline:\n"
                "  - {at: 2.5s, do: nest.feed, with: {amount: 2e6}}\n"
                "  - {at: 1s, do: nest.feed, with: {amount: 1, as: loan}}\n"));
  world.step(100);
  EXPECT_EQ(world.records("command.refused").at(0)["text"].text(),
            "scenario:4:18: nest.feed was refused: ants take no loans");
  EXPECT_EQ(world.records("scenario.end").at(0)["time"].number(), 3);
  EXPECT_EQ(json_of(world.call("step", R"({"ticks": 5, "topics": []})")),
            R"({"time":4,"ended":"The nest is full","records":[]})");
}

TEST(Commands, ContentCannotMoveTime) {
  EXPECT_THAT(errors_in("timeline: [{at: 1s, do: step, with: {ticks: 1}}]"), HasSubstr("only from outside"));
}

TEST(Commands, CommandsThatSendEachOtherForEverAreStopped) {
  EXPECT_THAT(refusal_of(World(from_text(unruly("none"))), "unruly.again"),
              HasSubstr("commands keep sending commands"));
}

TEST(Commands, ACommitOfCellsThatAreNotNumbersSaysThatItRepairedThem) {
  const Stage world(from_text(colony));
  const auto energy = world.column<float>("ants", "energy");
  energy[1] = 7;
  energy[2] = energy[39] = std::nanf("");
  EXPECT_EQ(tumult_commit(world.raw(), energy.raw()), TUMULT_REPAIRED);
  EXPECT_THAT(tumult_error(), HasSubstr("ants.energy held no valid f32 in row 2"));
  EXPECT_EQ(tumult_commit(world.raw(), energy.raw()), TUMULT_OK);
  EXPECT_THAT((std::array{energy[1], energy[2], energy[39]}), ElementsAre(7, 10, 10));
}

TEST(Commands, ACommitRepairsSymbolsThatWereNeverInterned) {
  const World world(from_text(sketch("{crew: {name: {type: symbol}}}")));
  world.call("world.spawn", R"({"table": "crew", "count": 4})");
  const auto names = world.column<tumult::Symbol>("crew", "name");
  names[0] = names[2] = world.intern("Ada");
  names[1] = names[3] = tumult::symbol("Bo");
  EXPECT_EQ(tumult_commit(world.raw(), names.raw()), TUMULT_REPAIRED);
  EXPECT_THAT(tumult_error(), AllOf(HasSubstr("crew.name held no valid symbol in row 1"), HasSubstr("tumult_intern")));
  EXPECT_THAT(names.all(), ElementsAre(names[0], tumult::Symbol::none, tumult::symbol("Ada"), tumult::Symbol::none));
  EXPECT_EQ(tumult_commit(world.raw(), names.raw()), TUMULT_OK);
  EXPECT_THAT(refusal([&] { world.intern("\xff"); }), HasSubstr("UTF-8"));
}

TEST(Commands, ManyNamesAtOnceFindTheSameRowsAsOneAtATime) {
  const World world(from_text(sketch("{crew: {name: {type: symbol}}}")));
  world.call("world.spawn", R"({"table": "crew", "count": 300})");
  std::string names;
  for (int row = 0; row < 300; ++row) names += tumult::join(row > 0 ? ",\"n" : "\"n", std::to_string(row % 200), "\"");
  world.call("world.write", tumult::join(R"({"table": "crew", "columns": {"name": [)", names, "]}}"));
  const Document found = world.call("world.read", tumult::join(R"({"table": "crew", "ids": [)", names, "]}"));
  for (int row = 0; row < 300; ++row) ASSERT_EQ(found["ids"].at(row).id(), world.table("crew").id(row % 200));
  EXPECT_THAT(refusal_of(world, "world.remove", tumult::join(R"({"table": "crew", "ids": [)", names, R"(,"m199"]})")),
              HasSubstr("did you mean `n199`"));
}

}  // namespace
}  // namespace kernel_tests

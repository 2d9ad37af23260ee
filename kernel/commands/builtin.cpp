#include "commands/builtin.hpp"

#include "bytes.hpp"
#include "commands/describe.hpp"
#include "saves/hash.hpp"
#include "saves/save.hpp"
#include "schedule/stepping.hpp"

namespace tumult::kernel {
namespace {

void run_step(World& world, Value params, Json& out) {
  if (static_cast<bool>(params["for"]) == static_cast<bool>(params["ticks"]))
    throw Error("give either `for` or `ticks`");
  // The choice stays, so that what commands publish before the next step is in that step's answer.
  std::vector<std::string> prefixes;
  for (const Value prefix : params["topics"]) prefixes.emplace_back(prefix.text());
  world.step_inbox.want(std::move(prefixes));
  step(world, params["for"] ? ticks_due(world, params["for"].number()) : params["ticks"].integer());
  out.object([&] {
    out.field("time", world.time());
    if (!world.ended.empty()) out.field("ended", world.ended);
    out.array("records", [&] {
      for (std::string record; world.step_inbox.take(record, world.time());) out.raw(record);
    });
  });
}

void write_outcomes(World& world, Json& out) {
  out.object([&] {
    for (const auto& [name, outcome] : world.registry.outcomes) {
      Outbox unused;
      Task task(*outcome.scope, Task::Kind::query, unused);
      if (!task.run(outcome.callback) && !task.faulted)
        throw Error(join("the outcome ", backquoted(name), " failed: ", task.reason()));
      out.key(name).raw(task.reply.empty() ? "null" : task.reply);
    }
  });
}

void write_profile(const World& world, Json& out) {
  if ((world.options.flags & TUMULT_PROFILE) == 0)
    throw Error("systems are timed only with --profile or TUMULT_PROFILE");
  out.array([&] {
    for (const SystemStore& system : world.scheduler.systems()) {
      out.object([&] {
        out.field("system", system.name)
            .field("plugin", system.scope->plugin->id)
            .field("chunked", system.chunk != 0 && system.serial_because.empty());
        if (!system.serial_because.empty()) out.field("serial_because", system.serial_because);
        out.field("runs", system.runs).field("seconds", system.seconds);
      });
    }
  });
}

void add_state_commands(World& world, const Setup& setup) {
  setup.query({"state.hash", "A hash of all state: equal hashes mean equal futures"},
              [&world](Call&, Value, Json& out) { out.value(to_hex(hash_state(world))); });
  setup.query({"state.save", "The bytes of a save, as base64 under `data`"}, [&world](Call&, Value, Json& out) {
    out.object([&] { out.field("data", to_base64(tidy_save(world))); });
  });
  setup.command({"state.reseed",
                 "Changes the seed, and so every random number from now on",
                 {{"seed", "integer 0..", "The new seed"}}},
                [&world](Call&, Value params, Json&) { world.seed = params["seed"].integer(); });
  setup.command({"state.load",
                 "Replaces all state with a save's, and answers as the record `state.load`",
                 {{"data", "text", "The save, as base64. Over the link it may be a frame instead", optional}}},
                [&world](Call&, Value params, Json& out) {
                  if (!params["data"]) throw Error("`data` is missing: the save, as base64");
                  const LoadReport report = load_state(world, from_base64(params["data"].text()));
                  out.object([&] { report.write(out); });
                });
}

}  // namespace

void add_builtins(World& world) {
  const Setup setup(&world.scopes.open(world, "kernel", {}, world.scenario.place(), false));
  setup.query({"describe", "The time, and everything that plugins have declared"},
              [&world](Call&, Value, Json& out) { describe_world(world, out); });
  setup.command({"step",
                 "Moves time on, and answers with the records since the last step",
                 {{"for", "duration", "How long; what is left of a tick is carried over", optional},
                  {"ticks", "integer 0..", "How many ticks", optional},
                  {"topics", "list of text", "Prefixes of the topics wanted", R"([""])"}}},
                [&world](Call&, Value params, Json& out) { run_step(world, params, out); });
  setup.query({"outcomes", "The numbers by which the run is judged"},
              [&world](Call&, Value, Json& out) { write_outcomes(world, out); });
  setup.query({"profile", "The time that each system has taken, summed over threads"},
              [&world](Call&, Value, Json& out) { write_profile(world, out); });
  add_state_commands(world, setup);
  world.faults.declare(setup, world.records);
  add_table_commands(world, setup.part());
  for (const char* name : {"step", "state.load"}) world.registry.commands.at(name).steers = true;

  setup.topic("command.refused", "A command that content sent was refused, and the run went on",
              {{"method", "text", "The command"},
               {"params", "any", "Its parameters"},
               {"reason", "text", "Why it was refused"},
               {"text", "text", "The same, as a sentence"}});
  world.refusals = &world.records.topics().back();
  setup.topic("scenario.end", "The scenario ended by its own rules", {{"text", "text", "Why"}});
  world.endings = &world.records.topics().back();
  setup.topic("state.load", "A save was loaded",
              {{"patched", "bool", "Whether it may have been made with other content"},
               {"changes", "list of text", "What was done to bring it into line, a sentence each"},
               {"warnings", "integer", "How many of those warn that play's rows name something that is gone"},
               {"text", "text", "The same in short"}});
  world.loads = &world.records.topics().back();
}

}  // namespace tumult::kernel

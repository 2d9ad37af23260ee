#include "link/service.hpp"

#include <charconv>
#include <cmath>
#include <random>

#include "bytes.hpp"
#include "commands/dispatch.hpp"
#include "commands/rpc.hpp"
#include "saves/save.hpp"

namespace tumult::kernel {
namespace {

bool is_path(const Type& type) {
  return type.kind == Type::path || (type.item && is_path(*type.item)) || (type.otherwise && is_path(*type.otherwise));
}

bool takes_a_path(const Schema& schema) {
  return is_path(schema.type) || std::any_of(schema.fields.begin(), schema.fields.end(), takes_a_path);
}

void write_texts(const Symbols& symbols, Value asked, Json& out) {
  out.array([&] {
    for (const Value each : asked) {
      const std::string_view digits = each.text();
      tumult_symbol cell = 0;
      const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), cell);
      if (read.ec != std::errc() || read.ptr != digits.data() + digits.size()) {
        throw BadParameters(join(backquoted(digits), " is not a symbol in decimal digits"));
      }
      out.value(symbols.text(Symbol{cell}));
    }
  });
}

}  // namespace

Service::Service(World& world, History& history, LinkState& state, std::function<void(Json&)> write_status)
    : world_(world), state_(state) {
  std::random_device entropy;
  const std::string run_id = to_hex(std::uniform_int_distribution<std::uint64_t>()(entropy));
  add("link.status", "Whether the game runs, and how the link is doing", false, {},
      [this, &history, run_id, more = std::move(write_status)](World&, Value, Exchange&, Json& out) {
        out.object([&] {
          out.field("run", run_id).field("scenario", world_.content->source().scenario).field("time", world_.time());
          out.field("control", (state_.flags & TUMULT_LINK_CONTROL) != 0)
              .field("paced", (state_.flags & TUMULT_LINK_PACED) != 0);
          out.field("paused", state_.pace.paused != 0).field("speed", state_.pace.speed);
          const std::optional<Tick> first = history.first_tick();
          first ? out.field("history_from", world_.seconds(*first)) : out.field("history_from", nullptr);
          if (!history.problem().empty()) out.field("history_problem", history.problem());
          write_ending(out.field("changes", history.changes()));
          trigger_.write_status(out);
          more(out);
        });
      });
  add_bulk_methods();
  add_time_methods();
  add_history_methods(history);
}

void Service::write_ending(Json& out) const {
  const bool failed = !world_.failure.empty();
  const std::string& ending = failed ? world_.failure : (world_.ended.empty() ? state_.announced_end : world_.ended);
  ending.empty() ? out.field("ended", nullptr) : out.field("ended", ending);
  out.field("failed", failed);
}

Service::~Service() {
  std::erase_if(world_.registry.commands, [](const auto& entry) { return entry.second.callback.run == nullptr; });
  for (auto& entry : world_.registry.commands) entry.second.over_link = nullptr;
}

void Service::add(const char* name, const char* help, bool changes_state, const std::vector<Field>& fields, Run run) {
  Schema params(*RawFields({{"", "object", help, required, fields}}).data(), defaults_);
  Scope* kernels = find_command(world_, "describe").scope;
  const CommandStore command{std::move(params), changes_state, {}, kernels, true, false, std::move(run)};
  if (!world_.registry.commands.emplace(name, command).second)
    throw Error(backquoted(name) + " is a command of the link's own");
}

void Service::add_bulk_methods() {
  add("snapshot.read", "Columns, as frames", false,
      {{"columns", "list of text", "What to read", "[]"},
       {"ids", "list of integer 0..", "The rows", optional},
       {"offset", "integer 0..", "How many rows to pass over", "0"},
       {"limit", "integer 0..", "The most rows to give", optional}},
      [](World& world, Value params, Exchange& exchange, Json& out) {
        const auto parts = snapshot_parts(world.store, params["columns"]);
        out.object([&] { exchange.reply_frames = read_snapshot(world, parts, params, out, exchange.scratch); });
      });
  add("snapshot.write", "Sets columns from frames", true,
      {{"columns", "list of map of any", "The `table` and `name` of each frame"},
       {"texts", "list of text", "The texts behind new symbols", "[]"}},
      [](World& world, Value params, Exchange& exchange, Json&) { write_snapshot(world, params, exchange.frames); });
  add("snapshot.texts", "The texts behind symbols", false, {{"symbols", "list of any", "Symbols, in decimal digits"}},
      [](World& world, Value params, Exchange&, Json& out) {
        write_texts(world.store.symbols, params["symbols"], out);
      });
  world_.registry.commands.at("state.save").over_link = [](World& world, Value, Exchange& exchange, Json& out) {
    world.require_whole();
    exchange.reply_frames = {save_state(world)};
    out.object([&] { out.field("bytes", exchange.reply_frames.front().size()); });
  };
  world_.registry.commands.at("state.load").over_link = [](World& world, Value params, Exchange& exchange, Json& out) {
    if (exchange.frames.size() != (params["data"] ? 0 : 1)) throw BadParameters("send the save as a second frame");
    const LoadReport report =
        params["data"] ? load_state(world, from_base64(params["data"].text())) : load_state(world, exchange.frames[0]);
    out.object([&] { report.write(out); });
  };
}

void Service::add_time_methods() {
  const auto paced = [this]() -> tumult_pace& {
    if ((state_.flags & TUMULT_LINK_PACED) == 0)
      throw Error("this host keeps its own time; under `tumult drive`, send `step`");
    return state_.pace;
  };
  add("time.pause", "Stops time", true, {}, [paced](World&, Value, Exchange&, Json&) { paced().paused = 1; });
  add("time.resume", "Lets time go on", true, {}, [this, paced](World&, Value, Exchange&, Json&) {
    paced().paused = 0;
    trigger_.resumed();
  });
  add("time.speed", "Sets how fast time goes", true,
      {{"speed", "number 0..1000000000", "Times real time; 0 is unlimited"}},
      [paced](World&, Value params, Exchange&, Json&) { paced().speed = params["speed"].number(); });
  add("time.pause_when", "Pauses at a condition or a record", true,
      {{"query", "text", "A command that changes nothing, asked after each tick until it answers true", optional},
       {"with", "map of any", "Its parameters", "{}"},
       {"topic", "text", "The start of the topic of a record to wait for", optional},
       {"contains", "text", "A text that the record must hold", optional},
       {"label", "text", "What to call this in `link.status`", "asked"}},
      [this, paced](World&, Value params, Exchange& exchange, Json&) {
        paced();
        if (params["query"]) admit(params["query"].text(), exchange);
        trigger_.set(params);
      });
}

void Service::add_history_methods(History& history) {
  add("history.call", "Answers a command as it would have at an earlier moment", false,
      {{"time", "number 0..4000000000", "The moment, in seconds from the world's start"},
       {"method", "text", "A method that changes nothing"},
       {"params", "map of any", "Its parameters", "{}"}},
      [this, &history](World&, Value params, Exchange& exchange, Json& out) {
        const std::string_view method = params["method"].text();
        if (admit(method, exchange) || method.starts_with("history."))
          throw Error(join(backquoted(method), " cannot be sent to the past"));
        World& past = history.at(std::llround(params["time"].number() * 1e6) / world_.clock.tick_microseconds);
        const std::uint64_t unanswered = past.answers.unanswered();
        const auto require_no_guess = [&] {
          if (history.has_game() && past.answers.unanswered() != unanswered)
            throw Error("this asks the game, which answers only for the present");
        };
        try {
          out.raw(run(past, method, params["params"], exchange));
        } catch (const Error&) {
          require_no_guess();
          throw;
        }
        require_no_guess();
      });
  add("history.records", "Records from before the client attached", false,
      {{"before", "integer 0..", "A count of `changes`"}}, [&history](World&, Value params, Exchange&, Json& out) {
        out.object([&] { history.write_records(static_cast<std::uint64_t>(params["before"].integer()), out); });
      });
}

bool Service::admit(std::string_view method, const Exchange& exchange) const {
  const CommandStore& command = find_command(world_, method);
  const bool changes_state = command.changes_state;
  if (changes_state && (state_.flags & TUMULT_LINK_CONTROL) == 0) {
    throw Error(join(backquoted(method), " changes the world, and this link is read-only; start it with --control"));
  }
  if (changes_state && !state_.announced_end.empty())
    throw Error(join("the run is over, so ", backquoted(method), " is refused"));
  if (takes_a_path(command.params)) {
    throw Error(join(backquoted(method), " takes a file's path, so it cannot be sent over the link"));
  }
  if (!exchange.frames.empty() && method != "snapshot.write" && method != "state.load") {
    throw BadParameters(join(backquoted(method), " takes no frames"));
  }
  return changes_state;
}

std::string Service::run(World& world, std::string_view method, Value params, Exchange& exchange) {
  const CommandStore& command = find_command(world_, method);
  if (!command.over_link) return run_command(world, method, params);
  Arena arena;
  Json result;
  command.over_link(world, checked_params(world, command, params, arena), exchange, result);
  return result.text().empty() ? "null" : result.text();
}

std::string Service::reply_to(std::string_view request, Exchange& exchange) {
  RecentReplies::Key key{};
  return answer(request, [&](std::string_view method, Value params, Value id) {
    // A reply's frames point into the world, so nothing more may run until they have been sent.
    if (!exchange.reply_frames.empty()) throw Error("a request whose answer has frames must be the last of its batch");
    if (!admit(method, exchange) || !id) return run(world_, method, params, exchange);
    if (key.position++ == 0) {
      key.client = exchange.client;
      key.request = checksum(request);
      for (const std::string_view frame : exchange.frames) key.request = checksum(frame, key.request);
    }
    if (const std::string* earlier = state_.recent.find(key)) {
      if (earlier->empty()) throw Error("this request was applied before, and its answer is no longer kept");
      return *earlier;
    }
    if (state_.recent.has_later(key))
      throw Error("this batch was served before, and this request's refusal or answer is no longer kept");
    std::string result = run(world_, method, params, exchange);
    state_.recent.keep(key, result);
    return result;
  });
}

}  // namespace tumult::kernel

// The functions of host.h.
#include <tumult/duration.hpp>

#include "api/session.hpp"
#include "bytes.hpp"
#include "commands/describe.hpp"
#include "commands/dispatch.hpp"
#include "commands/rpc.hpp"
#include "loader/builder.hpp"
#include "saves/save.hpp"
#include "schedule/stepping.hpp"

namespace tumult::kernel {
namespace {

thread_local std::string last_error;

/// The root comes first, so that a pointer to it is a pointer to the whole.
struct ParsedJson {
  tumult_value root;
  Arena* arena;
};

tumult_options checked(const tumult_options* options) {
  if (options == nullptr || options->size < offsetof(tumult_options, threads) + sizeof(options->threads)) {
    throw Error("set the `size` of tumult_options to its sizeof");
  }
  return read_sized(options);
}

/// A host that steps by itself will not ask `step` for records.
void step_quietly(World& world, std::uint64_t ticks) {
  if (!world.step_inbox.prefixes().empty()) world.step_inbox.want({});
  if (ticks != 0 || !world.failure.empty()) step(world, ticks);
}

void run_json_command(World& world, const char* method, const char* params, std::string& result) {
  const CommandFrames::Lease frame(world.frames);
  const Value parsed = params != nullptr && *params != '\0' ? read_json(frame->arena, params) : Value();
  run_command(world, non_null(method, "method"), parsed, result);
}

}  // namespace

void require_idle(const World& world) {
  const Task* const task = Task::current();
  if (task != nullptr && scope_of(task->scope).world == &world) {
    throw Error("this cannot be called from inside one of the world's own callbacks; use the functions of plugin.h");
  }
}

tumult_status note_exception() noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    last_error = failure.what();
    return TUMULT_FAILED;
  } catch (const Repaired& repair) {
    last_error = repair.what();
    return TUMULT_REPAIRED;
  } catch (const std::bad_alloc&) {
    last_error = "out of memory";
    return TUMULT_FAILED;
  } catch (const std::exception& error) {
    last_error = error.what();
    return TUMULT_REFUSED;
  }
}

Source source_of(const tumult_options* raw) {
  const tumult_options options = checked(raw);
  if (options.files != nullptr && read_sized(options.files).read == nullptr) {
    throw Error("a tumult_files needs its `size` and `read`");
  }
  const auto settings = list_given(options.settings, options.setting_count, "settings");
  return {options.scenario != nullptr ? options.scenario : "",
          options.text != nullptr ? join(options.text, "\n") : "",
          {settings.begin(), settings.end()},
          options.files != nullptr ? read_sized(options.files) : tumult_files{}};
}

RunOptions run_options_of(const tumult_options* raw) {
  const tumult_options options = checked(raw);
  const auto folders = list_given(options.plugin_folders, options.plugin_folder_count, "plugin_folders");
  RunOptions run{{folders.begin(), folders.end()}, options.threads, options.flags};
  for (const tumult_plugin* plugin : list_given(options.plugins, options.plugin_count, "plugins"))
    run.plugins.push_back(read_sized(plugin));
  run.host = options.host;
  if (options.allocator != nullptr) run.allocator = read_sized(options.allocator);
  if (options.allocator != nullptr && (run.allocator.allocate == nullptr || run.allocator.release == nullptr)) {
    throw Error("a tumult_allocator needs its `size`, `allocate` and `release`");
  }
  if (options.jobs != nullptr) run.jobs = read_sized(options.jobs);
  if (options.jobs != nullptr && (run.jobs.enqueue == nullptr || run.jobs.finish == nullptr || run.jobs.workers == 0)) {
    throw Error("a tumult_jobs needs its `size`, `workers`, `enqueue` and `finish`");
  }
  return run;
}

}  // namespace tumult::kernel

using namespace tumult::kernel;

const char* tumult_error() { return last_error.c_str(); }

const char* tumult_version() { return TUMULT_VERSION; }

const char* tumult_data_folder() {
  const char* folder = "";
  hosting([&] { folder = data_folder().c_str(); });
  return folder;
}

tumult_status tumult_create(const tumult_options* options, tumult_world** world) {
  return hosting([&] {
    *non_null(world, "place for the world") = nullptr;
    *world = new tumult_world(build_world(source_of(options), run_options_of(options)));
  });
}

tumult_status tumult_fork(tumult_world* world, tumult_world** copy) {
  if (copy != nullptr) *copy = nullptr;
  return hosting(world, [&] {
    non_null(copy, "place for the copy");
    *copy = new tumult_world(fork_world(*world->world));
  });
}

tumult_status tumult_reload(tumult_world* world, const tumult_options* options, tumult_world** previous) {
  if (previous != nullptr) *previous = nullptr;
  return hosting(world, [&] {
    Source source = options != nullptr ? source_of(options) : world->world->content->source();
    if (options == nullptr && source.text.empty()) source.scenario = world->world->content->full_path();
    auto replaced =
        reload(*world, std::move(source), options != nullptr ? run_options_of(options) : world->world->options);
    if (previous != nullptr) *previous = replaced.release();
  });
}

void tumult_destroy(tumult_world* world) {
  if (world != nullptr) hosting(world, [&] { delete world; });
}

const char* tumult_warnings(tumult_world* world) {
  const auto warnings = [&] { return (world->warnings = world->world->diagnostics.warnings()).c_str(); };
  return asking(world, warnings, "");
}

const tumult_clock* tumult_get_clock(tumult_world* world) {
  return asking(world, [&] { return &world->world->clock; });
}

uint64_t tumult_bytes_in_use(tumult_world* world) {
  return asking(world, [&] { return world->world->memory.bytes_in_use(); });
}

tumult_status tumult_step(tumult_world* world, uint64_t ticks) {
  return hosting(world, [&] { step_quietly(*world->world, ticks); });
}

tumult_status tumult_advance(tumult_world* world, double seconds) {
  return hosting(world, [&] { step_quietly(*world->world, ticks_due(*world->world, seconds)); });
}

const char* tumult_ended(tumult_world* world) {
  const auto reason = [&] { return world->world->ended.empty() ? nullptr : world->world->ended.c_str(); };
  // A null here would keep a loop that runs until the end going for ever.
  return asking(world, reason, "the world is null");
}

tumult_status tumult_command(tumult_world* world, const char* method, const char* params, const char** result) {
  return hosting(world, [&] {
    run_json_command(*world->world, method, params, world->result);
    if (result != nullptr) *result = world->result.c_str();
  });
}

tumult_status tumult_command_value(tumult_world* world, const char* method, const char* params,
                                   const tumult_value** result) {
  return hosting(world, [&] {
    run_json_command(*world->world, method, params, world->unparsed);
    world->result_values.clear();
    if (result != nullptr) *result = read_json(world->result_values, world->unparsed).raw();
  });
}

const char* tumult_request(tumult_world* world, const char* request, uint64_t length) {
  const auto serve = [world](std::string_view method, tumult::Value params, tumult::Value /*id*/) {
    require_idle(*world->world);
    return run_command(*world->world, method, params);
  };
  const tumult_status status = hosting([&] {
    non_null(world, "world");
    world->reply = answer(bytes_given(request, length, "request"), serve);
  });
  if (status == TUMULT_OK) return world->reply.c_str();
  return status == TUMULT_REFUSED
             ? R"({"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"the world or the request is null"}})"
             : R"({"jsonrpc":"2.0","id":null,"error":{"code":-32603,"message":"out of memory"}})";
}

tumult_status tumult_subscribe(tumult_world* world, const char* prefix) {
  return hosting([&] {
    std::vector<std::string> prefixes = non_null(world, "world")->inbox->prefixes();
    if (std::find(prefixes.begin(), prefixes.end(), non_null(prefix, "prefix")) == prefixes.end())
      prefixes.emplace_back(prefix);
    world->inbox->want(std::move(prefixes));
  });
}

const char* tumult_poll(tumult_world* world) {
  // A game asks in every frame, and checking the floating-point mode would be most of the cost.
  if (world != nullptr && world->inbox->is_clear()) return nullptr;
  return asking(
      world, [&] { return world->inbox->take(world->record, world->world->time()) ? world->record.c_str() : nullptr; });
}

const tumult_value* tumult_poll_value(tumult_world* world) {
  const tumult_value* record = nullptr;
  // A record that a plugin has spoiled is passed over, so that it cannot hide those behind it.
  for (bool found = true; found && record == nullptr;) {
    found = false;
    hosting([&] {
      found = non_null(world, "world")->inbox->take(world->unparsed, world->world->time());
      if (!found) return;
      world->record_values.clear();
      record = read_json(world->record_values, world->unparsed).raw();
    });
  }
  return record;
}

const tumult_table* tumult_find_table(tumult_world* world, const char* table) {
  return asking(world, [&] { return &world->world->store.existing(non_null(table, "table's name")); });
}

const tumult_column* tumult_find_column(tumult_world* world, const char* table, const char* column) {
  return asking(world, [&] {
    TableStore& store = world->world->store.existing(non_null(table, "table's name"));
    return &store.existing(non_null(column, "column's name"));
  });
}

tumult_status tumult_commit(tumult_world* world, const tumult_column* column) {
  return hosting(world, [&] {
    ColumnStore& store = store_of(non_null(column, "column"));
    if (world->world->store.find(store.table->name) != store.table) {
      throw tumult::Error(store.full_name() + " is a column of another world; find it again after a reload or a fork");
    }
    commit(*world->world, store);
  });
}

tumult_symbol tumult_intern(tumult_world* world, const char* text) {
  return asking(world, [&] {
    const std::string_view given = non_null(text, "text");
    if (valid_text_length(given) != given.size()) throw tumult::Error("the text is not UTF-8");
    return static_cast<tumult_symbol>(world->world->store.symbols.intern(given, true));
  });
}

const char* tumult_text_of(tumult_world* world, tumult_symbol symbol) {
  const auto text = [&] {
    Symbols& symbols = world->world->store.symbols;
    return symbols.text(symbols.lent = tumult::Symbol{symbol});
  };
  return asking(world, text, "");
}

tumult_status tumult_save(tumult_world* world, const void** bytes, uint64_t* length) {
  return hosting(world, [&] {
    const std::string_view save = save_state(*world->world, world->world->staging.lent);
    *non_null(bytes, "place for the bytes") = save.data();
    *non_null(length, "place for the length") = save.size();
  });
}

tumult_status tumult_save_into(tumult_world* world, void* buffer, uint64_t capacity, uint64_t* length) {
  return hosting(world, [&] {
    const std::string_view save = save_state(*world->world);
    *non_null(length, "place for the length") = save.size();
    if (save.size() > capacity) throw tumult::Error("the buffer is too small for the save");
    std::memcpy(non_null(buffer, "buffer"), save.data(), save.size());
  });
}

tumult_status tumult_load(tumult_world* world, const void* bytes, uint64_t length) {
  return hosting(world, [&] { load_state(*world->world, bytes_given(bytes, length, "save")); });
}

tumult_status tumult_save_file(tumult_world* world, const char* path) {
  return hosting(world, [&] { save_to_file(*world->world, non_null(path, "path")); });
}

tumult_status tumult_load_file(tumult_world* world, const char* path) {
  return hosting(world, [&] { load_from_file(*world->world, non_null(path, "path")); });
}

tumult_status tumult_replace_file(const char* path, const void* bytes, uint64_t length) {
  return hosting([&] { replace_file(non_null(path, "path"), bytes_given(bytes, length, "content")); });
}

tumult_status tumult_list_plugins(const tumult_options* options, const char** json) {
  thread_local tumult::Json listing;
  return hosting([&] {
    non_null(json, "place for the answer");
    listing.clear();
    describe_plugins(run_options_of(options), listing);
    *json = listing.text().c_str();
  });
}

const tumult_value* tumult_parse_json(const char* json, uint64_t length) {
  const ParsedJson* parsed = nullptr;
  hosting([&] {
    auto arena = std::make_unique<Arena>();
    const tumult::Value root = read_json(*arena, bytes_given(json, length, "text"));
    parsed = new ParsedJson{*root.raw(), arena.release()};
  });
  return reinterpret_cast<const tumult_value*>(parsed);
}

void tumult_free_json(const tumult_value* value) {
  const auto* parsed = reinterpret_cast<const ParsedJson*>(value);
  if (parsed != nullptr) delete parsed->arena;
  delete parsed;
}

tumult_status tumult_parse_duration(const char* text, int64_t* microseconds) {
  return hosting([&] {
    const auto parsed = tumult::read_duration(non_null(text, "text"));
    if (!parsed) throw tumult::Error(tumult::join(tumult::backquoted(text), " is not ", tumult::duration_advice));
    if (parsed->clock == tumult::StatedClock::game)
      throw tumult::Error(tumult::backquoted(text) + " is in game time, but this takes real time");
    *non_null(microseconds, "place for the duration") = tumult::to_microseconds(parsed->seconds);
  });
}

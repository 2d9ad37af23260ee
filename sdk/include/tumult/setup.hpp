// What a plugin declares while a world is being built.
//
// A Setup gathers access: the systems and commands registered through it may touch every column that was defined or
// asked for through it, before or after. From that the kernel works out what can run in parallel. Give a system a
// `part()` of its own, and it can run beside others.
#pragma once

#include <tumult/call.hpp>
#include <tumult/field.hpp>
#include <utility>

namespace tumult {

enum class Phase : std::uint32_t { begin, sense, decide, act, resolve, measure, end };

/// The chunk size that suits most systems.
inline constexpr std::uint32_t chunk_rows = 1024;

struct TableOptions {
  std::uint32_t flags = 0;  ///< See types.h. For a table, TUMULT_GUARDED covers spawning and removing.
  std::string owner{};
  Place place{};
};

struct ColumnOptions {
  double initial = 0;
  std::string initial_text{};
  std::string target{};     ///< The table that ids point into.
  std::uint32_t lanes = 0;  ///< For a number of lanes that comes from content.
  bool guarded = false;     ///< Only plugins may write it: for indexes, and whatever a cache depends on.
  Place place{};
  std::string names{};      ///< The set that its symbols come from, against which content's texts are checked.
  std::uint32_t flags = 0;  ///< See types.h.
  std::string unit{};       ///< With `low` and `high`: what content's numbers are checked against.
  double low = 0;
  double high = 0;
};

struct System {
  std::string name;
  Phase phase = Phase::act;
  std::string after{};      ///< Systems of the same phase, separated by spaces.
  Table table{};            ///< Whose rows `Call::begin` and `Call::end` are.
  std::uint32_t chunk = 0;  ///< Rows per call, such as `chunk_rows`; 0 is serial.
  Tick period = 1;
  bool whole_if_serial = false;     ///< If its chunks cannot run at once, it is called once, as a serial system.
  std::uint32_t largest_chunk = 0;  ///< Its chunks may grow to this in a large table, if it gains by long batches.
  Place place{};                    ///< Where content gave `after`, if it did.
};

struct Command {
  std::string name;
  std::string help;
  std::vector<Field> params{};
  bool runs_world = false;  ///< See TUMULT_RUNS_WORLD.
};

/// A provider of the C interface `Functions`.
template <class Functions>
struct Provider {
  std::string_view name{};
  const Functions* functions = nullptr;
  void* self = nullptr;
  tumult_scope* scope = nullptr;

  explicit operator bool() const { return functions != nullptr; }
};

class Setup : public Context {
 public:
  using Context::Context;

  /// A Setup with the same settings and no access yet.
  Setup part() const { return Setup(kernel().open_scope(scope(), nullptr)); }
  /// The same, reading its settings from `config`.
  Setup part(Value config) const { return Setup(kernel().open_scope(scope(), config.raw())); }
  /// Takes on another scope's access, such as a provider's.
  void inherit(tumult_scope* from) const { kernel().inherit(scope(), from); }
  /// The same, for calling that scope's functions on rows that are not a system's own.
  void inherit_any_row(tumult_scope* from) const { kernel().inherit_any_row(scope(), from); }
  /// Whether a system over `table`, with this access so far, could run its chunks at once.
  bool parallel_over(Table table) const { return kernel().why_serial(scope(), table.raw()) == nullptr; }
  /// The game that passed this plugin in its options.
  template <class Host>
  Host* host() const {
    return static_cast<Host*>(scope()->host);
  }
  /// Whether the plugin is only being described, with no content.
  bool listing() const { return scope()->listing != 0; }

  /// Makes an object that lives as long as the world.
  template <class T, class... Args>
  T& keep(Args&&... args) const {
    T* object = new T(std::forward<Args>(args)...);
    kernel().own(scope(), object, [](void* owned) { delete static_cast<T*>(owned); });
    return *object;
  }
  /// Keeps a `T(setup, args...)`, with its hooks.
  template <class T, class... Args>
  T& make(Args&&... args) const {
    auto& own = keep<Setup>(*this);
    T& object = keep<T>(own, std::forward<Args>(args)...);
    hook_up(object);
    return object;
  }
  /// Hooks up whichever an object has of connect(Setup&), start(Call&) and restore(Call&), at their usual stages.
  template <class T>
  void hook_up(T& object) const {
    if constexpr (requires(Setup own) { object.connect(own); }) {
      on_connect([&object](Setup& setup) { object.connect(setup); });
    }
    if constexpr (requires(Call call) { object.start(call); }) on_start([&object](Call& call) { object.start(call); });
    if constexpr (requires(Call call) { object.restore(call); }) {
      on_restore([&object](Call& call) { object.restore(call); });
    }
  }

  /// See TUMULT_ON_CONNECT and the stages in plugin.h.
  template <class Run>
  void on_connect(Run run, int stage = TUMULT_STAGE_CONNECT) const {
    kernel().on(scope(), TUMULT_ON_CONNECT, stage, callback([run, own = *this](Call&) mutable { run(own); }));
  }
  template <class Run>
  void on_start(Run run, int stage = TUMULT_STAGE_START) const {
    kernel().on(scope(), TUMULT_ON_START, stage, callback(std::move(run)));
  }
  template <class Run>
  void on_restore(Run run, int stage = TUMULT_STAGE_RESTORE) const {
    kernel().on(scope(), TUMULT_ON_RESTORE, stage, callback(std::move(run)));
  }

  /// `run(Call&, Row)` is called for each row of the table that is about to be removed.
  template <class Run>
  void on_remove(Table table, Run run) const {
    kernel().on_remove(scope(), table.raw(), callback([run](Call& call) mutable { run(call, call.begin()); }));
  }

  // Settings. Asking for one declares it.

  /// A checked setting, with defaults filled in. An empty name takes the whole config.
  Value setting(const Field& field) const { return Value(kernel().setting(scope(), RawFields({field}).data())); }
  float number(const char* name, double fallback, const char* help) const {
    return setting({name, "number", help, Json().value(fallback).text().c_str()}).real();
  }
  /// A duration, in seconds.
  float seconds(const char* name, double fallback, const char* help) const {
    return setting({name, "duration", help, (Json().value(fallback).text() + "s").c_str()}).real();
  }
  bool flag(const char* name, bool fallback, const char* help) const {
    return setting({name, "bool", help, fallback ? "true" : "false"}).flag();
  }
  std::string word(const char* name, const char* fallback, const char* help) const {
    return std::string(setting({name, "text", help, Json().value(fallback).text().c_str()}).text());
  }
  /// The config as typed, for its place and shape.
  Value config() const { return Value(scope()->config); }
  /// The whole scenario as typed, with its includes and settings merged.
  Value scenario() const { return Value(kernel().scenario(scope())); }
  /// Checks any other value as a setting is checked.
  Value check(Value value, const Field& field) const {
    return Value(kernel().check(scope(), value.raw(), RawFields({field}).data()));
  }

  /// Each reports a failure and gives null. The text's `place().file` names the file for your own errors.
  Value read_text(Value path) const { return Value(kernel().read_text(scope(), path.raw())); }
  Value read_yaml(Value path) const { return Value(kernel().read_yaml(scope(), path.raw())); }
  std::string_view read_bytes(Value path) const {
    std::uint64_t length = 0;
    const void* bytes = kernel().read_bytes(scope(), path.raw(), &length);
    return {static_cast<const char*>(bytes), length};
  }
  Value parse_yaml(Value text) const { return Value(kernel().parse_yaml(scope(), text.raw())); }
  Value list_folder(Value path, const char* suffix) const {
    return Value(kernel().list_folder(scope(), path.raw(), suffix));
  }

  // Tables and access.

  /// Defines a table. To spawn or remove its rows, also call `spawns`.
  Table table(const std::string& name, const std::string& help, const TableOptions& options = {}) const {
    const tumult_table_spec spec{sizeof(spec), options.flags,         name.c_str(),
                                 help.c_str(), options.owner.c_str(), options.place};
    return Table(kernel().define_table(scope(), &spec));
  }
  /// Defines a column, and declares writing it.
  template <class T>
  Write<T> column(Table table, const std::string& name, const std::string& help,
                  const ColumnOptions& options = {}) const {
    return Write<T>(column(table, name, type_of<T>, options.lanes != 0 ? options.lanes : lanes_of<T>, help, options));
  }
  /// The same for a column that content may read but not write.
  template <class T>
  Write<T> guarded_column(Table table, const std::string& name, const std::string& help,
                          ColumnOptions options = {}) const {
    options.guarded = true;
    return column<T>(table, name, help, options);
  }
  /// The same for the plugin's own workings. It is named "PLUGIN.NAME", so it never collides with a user's column.
  template <class T>
  Write<T> private_column(Table table, const std::string& name, const std::string& help,
                          ColumnOptions options = {}) const {
    options.flags |= TUMULT_PRIVATE;
    return column<T>(table, name, help, options);
  }
  const tumult_column* column(Table table, const std::string& name, std::uint32_t type, std::uint32_t lanes,
                              const std::string& help, const ColumnOptions& options = {}) const {
    const tumult_column_spec spec{.size = sizeof(spec),
                                  .type = type,
                                  .lanes = lanes,
                                  .flags = options.flags | (options.guarded ? std::uint32_t{TUMULT_GUARDED} : 0),
                                  .table = table.raw()->name,
                                  .name = name.c_str(),
                                  .help = help.c_str(),
                                  .target = options.target.c_str(),
                                  .initial = options.initial,
                                  .initial_text = options.initial_text.c_str(),
                                  .place = options.place,
                                  .names = options.names.c_str(),
                                  .unit = options.unit.c_str(),
                                  .low = options.low,
                                  .high = options.high};
    const tumult_column* defined = kernel().define_column(scope(), &spec);
    if (defined != nullptr) uses(defined, TUMULT_WRITE);
    return defined;
  }
  /// A column of save format 1 that the plugin no longer has. In a restore hook it is readable if the save holds it.
  const tumult_column* former_column(Table table, const char* name) const {
    return kernel().former_column(scope(), table.raw(), name);
  }
  /// The columns by which a table's first rows are known when content is patched, in place of `name`.
  template <class... Columns>
  void key(const Columns&... columns) const {
    const std::array raw{columns.raw()...};
    kernel().set_key(scope(), raw.data(), raw.size());
  }

  /// A table or a column that anyone defines, now or later. If nobody does, the error names `place`.
  Table rows_of(const std::string& table, Place place = {}) const {
    return Table(kernel().use_table(scope(), table.c_str(), TUMULT_READ, place));
  }
  template <class T>
  Read<T> read(const std::string& table, const std::string& name, Place place = {}) const {
    return Read<T>(use(table.c_str(), name.c_str(), type_of<T>, lanes_of<T>, TUMULT_READ, place));
  }
  template <class T>
  Write<T> write(const std::string& table, const std::string& name, Place place = {}) const {
    return Write<T>(use(table.c_str(), name.c_str(), type_of<T>, lanes_of<T>, TUMULT_WRITE, place));
  }

  /// Declare access to handles that you already hold: reading at any row, and reading or writing a system's own rows.
  template <class... Columns>
  void reads(const Columns&... columns) const {
    (uses(columns.raw(), TUMULT_READ), ...);
  }
  template <class... Columns>
  void reads_own(const Columns&... columns) const {
    (uses(columns.raw(), TUMULT_READ_OWN), ...);
  }
  template <class... Columns>
  void writes(const Columns&... columns) const {
    (uses(columns.raw(), TUMULT_WRITE), ...);
  }
  void uses(const tumult_column* column, std::uint32_t access) const {
    use(column->table->name, column->name, TUMULT_ANY_TYPE, 0, access, {});
  }
  /// Declares spawning and removing a table's rows.
  Table spawns(Table table) const { return Table(kernel().use_table(scope(), table.raw()->name, TUMULT_WRITE, {})); }
  /// Declares only removing them, which chunks may do at once.
  Table removes(Table table) const { return Table(kernel().use_table(scope(), table.raw()->name, TUMULT_REMOVE, {})); }
  /// Declares TUMULT_READ or TUMULT_WRITE of a cache that several systems share.
  void uses_cache(const std::string& name, std::uint32_t access) const {
    kernel().use_resource(scope(), name.c_str(), access);
  }

  // What runs.

  /// `run(Call&)` is called each period, for each chunk.
  template <class Run>
  void system(const System& system, Run run) const {
    const tumult_system_spec spec{sizeof(spec),
                                  static_cast<std::uint32_t>(system.phase),
                                  system.name.c_str(),
                                  system.after.c_str(),
                                  system.table ? system.table.raw()->name : nullptr,
                                  system.chunk,
                                  static_cast<std::uint32_t>(system.period < UINT32_MAX ? system.period : UINT32_MAX),
                                  callback(std::move(run)),
                                  system.whole_if_serial ? 1U : 0U,
                                  system.largest_chunk,
                                  system.place};
    kernel().add_system(scope(), &spec);
  }
  /// A command that changes state. `run(Call&, Value params, Json& result)` throws to refuse, before it writes.
  template <class Run>
  void command(const Command& command, Run run) const {
    add_command(command, true, answering(std::move(run)));
  }
  /// A command that changes nothing.
  template <class Run>
  void query(const Command& command, Run run) const {
    add_command(command, false, answering(std::move(run)));
  }
  /// `measure(Call&)` returns the number.
  template <class Measure>
  void outcome(const std::string& name, const std::string& help, Measure measure) const {
    kernel().add_outcome(scope(), name.c_str(), help.c_str(),
                         answering([measure](Call& call, Value, Json& out) { out.value(measure(call)); }));
  }
  /// A kind of record. `tumult run` prints the field "text" of the topics that declare one.
  Topic topic(const char* name, const char* help, std::vector<Field> fields) const {
    return Topic(kernel().add_topic(scope(), RawFields({{name, "object", help, required, std::move(fields)}}).data()),
                 &keep<PerWorker<Json>>(*this));
  }
  /// `fill(Json&)` writes the view's members.
  template <class Fill>
  void view(Fill&& fill) const {
    Json json;
    kernel().add_view(scope(), json.object([&] { fill(json); }).text().c_str());
  }
  /// Declares a set of names. It is open if play can add to it.
  void name_set(const char* set, bool open = false) const { kernel().declare_set(scope(), set, open ? 1 : 0); }
  /// Adds a name to a set: for the parameter type "name of SET", for a column's `names`, and for `expect_name`.
  void name(const char* set, std::string_view name) const {
    kernel().add_name(scope(), set, std::string(name).c_str());
  }
  /// Has a command that content will send checked before the world starts.
  void expect_command(Value method, Value params) const {
    kernel().expect_command(scope(), method.raw(), params.raw());
  }

  // Interfaces between plugins.

  void provide(const char* id, const std::string& name, const void* functions, void* self) const {
    kernel().provide(scope(), id, name.c_str(), functions, self);
  }
  /// Every provider so far, by name. It declares no access: `inherit` the scope of each that you call.
  template <class Functions>
  std::vector<Provider<Functions>> providers(const char* id) const {
    std::vector<Provider<Functions>> all;
    while (const tumult_interface* found = kernel().find(scope(), id, static_cast<std::uint32_t>(all.size()))) {
      const auto* functions = static_cast<const Functions*>(found->functions);
      // A provider that was built against an older header lacks the later members, which then read as null.
      if constexpr (requires { functions->size; }) {
        if (functions != nullptr && functions->size < sizeof(Functions))
          functions = &keep<Functions>(read_sized(functions));
      }
      all.push_back({found->name, functions, found->self, found->scope});
    }
    return all;
  }
  /// The provider of an interface that has one, with its access; false if there is none.
  template <class Functions>
  Provider<Functions> service(const char* id) const {
    const auto all = providers<Functions>(id);
    if (all.empty()) return {};
    inherit(all.front().scope);
    return all.front();
  }

 private:
  template <class Run>
  tumult_callback callback(Run run) const {
    const auto trampoline = [](void* self, tumult_call* raw) {
      Call call(raw);
      return guard(raw, [&] { (*static_cast<Run*>(self))(call); });
    };
    return {trampoline, &keep<Run>(std::move(run))};
  }

  template <class Run>
  tumult_callback answering(Run run) const {
    return callback([run, kept = Json()](Call& call) mutable {
      detail::reusing(kept, [&](Json& result) {
        run(call, Value(call.raw()->params), result);
        call.kernel().reply(call.raw(), result.text().data(), result.text().size());
      });
    });
  }

  void add_command(const Command& command, bool changes_state, tumult_callback run) const {
    const RawFields params(command.params);
    const tumult_command_spec spec{sizeof(spec),
                                   command.runs_world ? std::uint32_t{TUMULT_RUNS_WORLD} : (changes_state ? 1U : 0U),
                                   command.name.c_str(),
                                   command.help.c_str(),
                                   params.data(),
                                   params.size(),
                                   run};
    kernel().add_command(scope(), &spec);
  }

  const tumult_column* use(const char* table, const char* name, std::uint32_t type, std::uint32_t lanes,
                           std::uint32_t access, Place place) const {
    const tumult_column_spec spec{sizeof(spec), type, lanes, 0, table, name, "", "", 0, "", place};
    return kernel().use_column(scope(), &spec, access);
  }
};

}  // namespace tumult

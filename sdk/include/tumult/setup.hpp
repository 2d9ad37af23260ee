// What a plugin declares while a world is being built.
//
// A Setup gathers access: the systems and commands registered through it may touch every column that was defined or
// asked for through it, before or after. Give a system a `part()` of its own, and it can run beside others.
#pragma once

#include <tumult/call.hpp>
#include <tumult/field.hpp>
#include <utility>

namespace tumult {

enum class Phase : std::uint32_t { begin, sense, decide, act, resolve, measure, end };

/// The chunk size that suits most systems.
inline constexpr std::uint32_t chunk_rows = 1024;

struct TableOptions {
  std::uint32_t flags = 0;  ///< TUMULT_GLOBAL, TUMULT_QUEUE, TUMULT_GUARDED (which covers spawning and removing).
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
};

struct System {
  std::string name;
  Phase phase = Phase::act;
  std::string after{};      ///< Systems of the same phase, separated by spaces.
  Table table{};            ///< Whose rows `Call::begin` and `Call::end` are.
  std::uint32_t chunk = 0;  ///< Rows per call, such as `chunk_rows`; 0 is serial.
  Tick period = 1;
};

struct Command {
  std::string name;
  std::string help;
  std::vector<Field> params{};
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
  /// Whether the plugin is only being described, with no content.
  bool listing() const { return scope()->listing != 0; }

  /// Makes an object that lives as long as the world.
  template <class T, class... Args>
  T& keep(Args&&... args) const {
    T* object = new T(std::forward<Args>(args)...);
    kernel().own(scope(), object, [](void* owned) { delete static_cast<T*>(owned); });
    return *object;
  }
  /// Keeps a `T(setup, args...)`, and hooks up whichever it has of connect(Setup&), start(Call&) and restore(Call&).
  template <class T, class... Args>
  T& make(Args&&... args) const {
    auto& own = keep<Setup>(*this);
    T& object = keep<T>(own, std::forward<Args>(args)...);
    if constexpr (requires { object.connect(own); }) on_connect([&object](Setup& setup) { object.connect(setup); });
    if constexpr (requires(Call call) { object.start(call); }) on_start([&object](Call& call) { object.start(call); });
    if constexpr (requires(Call call) { object.restore(call); }) {
      on_restore([&object](Call& call) { object.restore(call); });
    }
    return object;
  }

  /// Hooks run by `order`, then as they were added. See TUMULT_ON_CONNECT and its neighbours.
  template <class Run>
  void on_connect(Run run, int order = 0) const {
    kernel().on(scope(), TUMULT_ON_CONNECT, order, callback([run, own = *this](Call&) mutable { run(own); }));
  }
  template <class Run>
  void on_start(Run run, int order = 0) const {
    kernel().on(scope(), TUMULT_ON_START, order, callback(std::move(run)));
  }
  template <class Run>
  void on_restore(Run run, int order = 0) const {
    kernel().on(scope(), TUMULT_ON_RESTORE, order, callback(std::move(run)));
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
  /// Checks any other value as a setting is checked.
  Value check(Value value, const Field& field) const {
    return Value(kernel().check(scope(), value.raw(), RawFields({field}).data()));
  }

  /// Each reports a failure and gives null. The text's `place().file` names the file for your own errors.
  Value read_text(Value path) const { return Value(kernel().read_text(scope(), path.raw())); }
  Value read_yaml(Value path) const { return Value(kernel().read_yaml(scope(), path.raw())); }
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
  const tumult_column* column(Table table, const std::string& name, std::uint32_t type, std::uint32_t lanes,
                              const std::string& help, const ColumnOptions& options = {}) const {
    const tumult_column_spec spec{.size = sizeof(spec),
                                  .type = type,
                                  .lanes = lanes,
                                  .flags = options.guarded ? std::uint32_t{TUMULT_GUARDED} : 0,
                                  .table = table.raw()->name,
                                  .name = name.c_str(),
                                  .help = help.c_str(),
                                  .target = options.target.c_str(),
                                  .initial = options.initial,
                                  .initial_text = options.initial_text.c_str(),
                                  .place = options.place};
    kernel().define_column(scope(), &spec);
    return kernel().use_column(scope(), &spec, TUMULT_WRITE);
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

  /// Declare access to handles that you already hold.
  template <class... Columns>
  void reads(const Columns&... columns) const {
    (uses(columns.raw(), TUMULT_READ), ...);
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
                                  callback(std::move(run))};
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
    return Topic(kernel().add_topic(scope(), RawFields({{name, "object", help, required, std::move(fields)}}).data()));
  }
  /// `fill(Json&)` writes the view's members.
  template <class Fill>
  void view(Fill&& fill) const {
    Json json;
    kernel().add_view(scope(), json.object([&] { fill(json); }).text().c_str());
  }
  /// Makes `name` one that the parameter type "name of SET" accepts.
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
      all.push_back({found->name, static_cast<const Functions*>(found->functions), found->self, found->scope});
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
    return callback([run](Call& call) mutable {
      Json result;
      run(call, Value(call.raw()->params), result);
      call.kernel().reply(call.raw(), result.text().data(), result.text().size());
    });
  }

  void add_command(const Command& command, bool changes_state, tumult_callback run) const {
    const RawFields params(command.params);
    const tumult_command_spec spec{
        sizeof(spec), changes_state ? 1U : 0U, command.name.c_str(), command.help.c_str(), params.data(), params.size(),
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

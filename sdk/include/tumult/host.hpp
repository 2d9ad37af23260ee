// host.h for a game or a tool in C++: a world that owns itself, and exceptions in place of statuses.
#pragma once

#include <tumult/host.h>

#include <memory>
#include <tumult/columns.hpp>
#include <tumult/json.hpp>
#include <vector>

namespace tumult {

class HostError : public Error {
 public:
  explicit HostError(tumult_status status) : Error(tumult_error()), status_(status) {}
  tumult_status status() const { return status_; }

 private:
  tumult_status status_;
};

inline void succeed(tumult_status status) {
  if (status != TUMULT_OK) throw HostError(status);
}

/// Parsed JSON that owns its nodes. Values taken from it last as long as it or a copy does.
class Document : public Value {
 public:
  Document() = default;
  explicit Document(std::string_view json) : Document(tumult_parse_json(json.data(), json.size())) {}

  Value at(std::size_t index) const& { return Value::at(index); }
  Value operator[](std::string_view key) const& { return Value::operator[](key); }
  /// A part of a temporary keeps the whole alive, so `for (Value id : world.call(...)["ids"])` is safe.
  Document at(std::size_t index) const&& { return {Value::at(index), owner_}; }
  Document operator[](std::string_view key) const&& { return {Value::operator[](key), owner_}; }

 private:
  Document(Value part, std::shared_ptr<const tumult_value> owner) : Value(part), owner_(std::move(owner)) {}
  explicit Document(const tumult_value* root) : Value(root), owner_(root, tumult_free_json) {
    succeed(root != nullptr ? TUMULT_OK : TUMULT_REFUSED);
  }

  std::shared_ptr<const tumult_value> owner_;
};

/// See tumult_options.
struct Options {
  std::string scenario{};
  std::string text{};
  std::vector<std::string> settings{};
  std::vector<std::string> plugin_folders{};
  std::uint32_t threads = 1;
  std::uint32_t flags = 0;
  std::vector<const tumult_plugin*> plugins{};
  void* host = nullptr;
  const tumult_files* files = nullptr;
  const tumult_allocator* allocator = nullptr;
  const tumult_jobs* jobs = nullptr;

  /// Calls `use(const tumult_options*)`, and throws if it fails.
  template <class Use>
  void pass_to(Use&& use) const {
    const auto pointers = [](const std::vector<std::string>& texts) {
      std::vector<const char*> all;
      all.reserve(texts.size());
      for (const std::string& each : texts) all.push_back(each.c_str());
      return all;
    };
    const auto raw_settings = pointers(settings);
    const auto raw_folders = pointers(plugin_folders);
    const tumult_options raw{sizeof(raw),
                             flags,
                             scenario.empty() ? nullptr : scenario.c_str(),
                             text.empty() ? nullptr : text.c_str(),
                             raw_settings.data(),
                             raw_folders.data(),
                             static_cast<std::uint32_t>(settings.size()),
                             static_cast<std::uint32_t>(plugin_folders.size()),
                             threads,
                             plugins.data(),
                             plugins.size(),
                             host,
                             files,
                             allocator,
                             jobs};
    succeed(use(&raw));
  }
};

class World {
 public:
  explicit World(const Options& options) {
    tumult_world* made = nullptr;
    options.pass_to([&](const tumult_options* raw) { return tumult_create(raw, &made); });
    world_.reset(made);
  }
  /// Takes over a world from host.h.
  explicit World(tumult_world* world) : world_(world) {}

  World fork() const {
    tumult_world* copy = nullptr;
    succeed(tumult_fork(raw(), &copy));
    return World(copy);
  }

  /// See tumult_reload. Afterwards, find tables and columns again.
  void reload() const { succeed(tumult_reload(raw(), nullptr, nullptr)); }
  /// The same with other options. It gives the world as it was.
  World reload(const Options& options) const {
    tumult_world* previous = nullptr;
    options.pass_to([&](const tumult_options* given) { return tumult_reload(raw(), given, &previous); });
    return World(previous);
  }

  std::uint64_t bytes_in_use() const { return tumult_bytes_in_use(raw()); }
  Tick tick() const { return tumult_get_clock(raw())->tick; }
  double time() const { return static_cast<double>(tick() * tumult_get_clock(raw())->tick_microseconds) / 1e6; }
  bool ended() const { return tumult_ended(raw()) != nullptr; }
  std::string warnings() const { return tumult_warnings(raw()); }
  void step(std::uint64_t ticks = 1) const { succeed(tumult_step(raw(), ticks)); }
  void advance(double seconds) const { succeed(tumult_advance(raw(), seconds)); }

  /// Runs a command whose parameters are JSON.
  Document call(const std::string& method, const std::string& params = "{}") const {
    const char* result = nullptr;
    succeed(tumult_command(raw(), method.c_str(), params.c_str(), &result));
    return Document(result);
  }
  std::string hash() const { return std::string(call("state.hash").text()); }
  /// A map from each outcome's name to its value.
  Document outcomes() const { return call("outcomes"); }

  void subscribe(const std::string& prefix) const { succeed(tumult_subscribe(raw(), prefix.c_str())); }
  /// The records that were subscribed to, since the last poll.
  std::vector<Document> poll() const {
    std::vector<Document> records;
    while (const char* record = tumult_poll(raw())) records.emplace_back(record);
    return records;
  }

  /// The oldest of them, or null. It lasts until the next is taken, and costs no allocation.
  Value next_record() const { return Value(tumult_poll_value(raw())); }

  Table table(const std::string& name) const {
    const Table found(tumult_find_table(raw(), name.c_str()));
    succeed(found ? TUMULT_OK : TUMULT_REFUSED);
    return found;
  }
  /// A column in place. After writing it, `commit`.
  template <class T>
  Write<T> column(const std::string& table, const std::string& name) const {
    const tumult_column* found = tumult_find_column(raw(), table.c_str(), name.c_str());
    succeed(found != nullptr ? TUMULT_OK : TUMULT_REFUSED);
    if (found->type != type_of<T> || found->lanes % lanes_of<T> != 0) {
      throw Error(join(table, ".", name, " holds ", std::to_string(found->lanes), " of ", type_names[found->type]));
    }
    return Write<T>(found);
  }
  template <class T>
  void commit(Read<T> column) const {
    succeed(tumult_commit(raw(), column.raw()));
  }
  Symbol intern(const std::string& text) const {
    const Symbol name{tumult_intern(raw(), text.c_str())};
    succeed(name != Symbol::none || text[0] == '\0' ? TUMULT_OK : TUMULT_REFUSED);
    return name;
  }
  std::string_view text(Symbol name) const { return tumult_text_of(raw(), static_cast<tumult_symbol>(name)); }

  /// The bytes last until the next save.
  std::string_view save() const {
    const void* bytes = nullptr;
    std::uint64_t length = 0;
    succeed(tumult_save(raw(), &bytes, &length));
    return {static_cast<const char*>(bytes), length};
  }
  void load(std::string_view bytes) const { succeed(tumult_load(raw(), bytes.data(), bytes.size())); }
  void save_file(const std::string& path) const { succeed(tumult_save_file(raw(), path.c_str())); }
  void load_file(const std::string& path) const { succeed(tumult_load_file(raw(), path.c_str())); }

  tumult_world* raw() const { return world_.get(); }

 private:
  struct Destroy {
    void operator()(tumult_world* world) const { tumult_destroy(world); }
  };
  std::unique_ptr<tumult_world, Destroy> world_;
};

}  // namespace tumult

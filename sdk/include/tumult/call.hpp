// What a plugin can do while the world runs.
#pragma once

#include <tumult/plugin.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <tumult/columns.hpp>
#include <tumult/json.hpp>
#include <utility>
#include <vector>

namespace tumult {

/// Turns a failed status from the kernel or another plugin, which has already given its reason, into an exception.
inline void require(tumult_status status) {
  if (status != TUMULT_OK) throw Error("a call failed without giving a reason");
}

/// Runs `body` on the far side of a C function: an exception becomes the call's failure.
template <class Body>
tumult_status guard(tumult_call* call, Body&& body) noexcept {
  try {
    body();
    return TUMULT_OK;
  } catch (const std::exception& error) {
    call->kernel->fail(call, error.what());
  } catch (...) {
    call->kernel->fail(call, "it threw something other than a std::exception");
  }
  return TUMULT_FAILED;
}

/// What is available both while setting up and while running: time, symbols and the reporting of bad input.
class Context {
 public:
  explicit Context(tumult_scope* scope) : scope_(scope) {}

  Tick tick() const { return scope_->clock->tick; }
  /// The length of a tick, in seconds.
  double dt() const { return to_seconds(1); }
  /// Seconds from the world's start to this tick's.
  double time() const { return to_seconds(tick()); }
  double to_seconds(Tick ticks) const {
    return static_cast<double>(ticks) * static_cast<double>(scope_->clock->tick_microseconds) / 1e6;
  }
  /// The fewest whole ticks that last at least this long.
  Tick to_ticks(double seconds) const {
    constexpr double longest = 4e12;
    const double bounded = seconds > longest ? longest : (seconds > 0 ? seconds : 0);
    const auto microseconds = (static_cast<std::int64_t>(bounded * 2e6) + 1) / 2;
    return (microseconds + scope_->clock->tick_microseconds - 1) / scope_->clock->tick_microseconds;
  }

  Symbol intern(std::string_view text) const { return Symbol{kernel().intern(scope_, text.data(), text.size())}; }
  std::string_view text(Symbol name) const { return kernel().text_of(scope_, static_cast<tumult_symbol>(name)); }

  /// The table of that name if one is defined so far. It declares no access.
  Table find_table(std::string_view name) const {
    for (std::uint32_t index = 0;; ++index) {
      const Table table(kernel().table_at(scope_, index));
      if (!table || table.name() == name) return table;
    }
  }

  /// Reports bad content and goes on. In a command it makes a refusal, so return before changing anything.
  void error(Place place, const std::string& message) const {
    kernel().report(scope_, TUMULT_ERROR, place, message.c_str());
  }
  /// Reports content that is legal but probably a mistake; `tumult check` shows it.
  void warn(Place place, const std::string& message) const {
    kernel().report(scope_, TUMULT_WARNING, place, message.c_str());
  }
  /// As `error`, for a name that is not among the known ones. It suggests the nearest. `name_of(item)` gives the name
  /// of each item of `known`, as a text or a Symbol; it may be a pointer to a member.
  template <class Range = std::initializer_list<std::string_view>, class NameOf = std::identity>
  void unknown(Place place, const char* what, std::string_view name, const Range& known, NameOf name_of = {}) const {
    std::vector<std::string> names;
    std::transform(std::begin(known), std::end(known), std::back_inserter(names),
                   [&](const auto& item) { return std::string(text(std::invoke(name_of, item))); });
    std::vector<const char*> texts;
    texts.reserve(names.size() + 1);  // So that it is never null.
    for (const std::string& each : names) texts.push_back(each.c_str());
    kernel().report_unknown(scope_, place, what, std::string(name).c_str(), texts.data(), texts.size());
  }
  /// The same for a name that is not in a set, or among the names of a table's rows.
  void unknown(Place place, const char* set, std::string_view name) const {
    kernel().report_unknown(scope_, place, set, std::string(name).c_str(), nullptr, 0);
  }
  /// Has a text that content gives checked against a set of names, once all of them are known.
  void expect_name(const std::string& set, std::string_view name, Place place) const {
    kernel().expect_name(scope_, set.c_str(), std::string(name).c_str(), place);
  }

  /// Where a scalar is in the content, in a form that stays the same when other content is added or moved.
  Symbol path_of(Value value) const { return Symbol{kernel().path_of(scope_, value.raw())}; }
  /// The row that an id or a name stands for. If there is none it reports that, and gives `no_row`.
  Row row_given(Table table, Value given) const { return kernel().row_given(scope_, table.raw(), given.raw()); }
  /// Converts a value to one row's cell of a column, or reports why not.
  bool parse_cell(const tumult_column* column, Value value, void* cell) const {
    return kernel().parse_cell(scope_, column, value.raw(), cell) == TUMULT_OK;
  }

  tumult_scope* scope() const { return scope_; }
  const tumult_kernel& kernel() const { return *scope_->kernel; }

 private:
  static std::string_view text(std::string_view name) { return name; }

  tumult_scope* scope_;
};

/// One run of a system, a command or a hook.
class Call : public Context {
 public:
  explicit Call(tumult_call* call) : Context(call->scope), call_(call) {}

  /// A system's rows: one chunk, or its whole table if it is serial.
  Row begin() const { return call_->begin; }
  Row end() const { return call_->end; }
  /// The part of a column that belongs to those rows.
  template <class Column>
  auto mine(const Column& column) const {
    const auto first = column.lanes(begin());
    return std::span(first.data(), first.size() * (end() - begin()));
  }
  std::uint32_t worker() const { return call_->worker; }

  /// Appends rows at once and returns the first. Not in a chunked system. It ends spans into that table.
  Row spawn(Table table, std::uint32_t count = 1) const {
    const Row first = kernel().spawn(call_, table.raw(), count);
    require(first == no_row ? TUMULT_FAILED : TUMULT_OK);
    return first;
  }
  /// Removes rows, and those they own, when this system or command ends.
  void remove(Table table, std::span<const Id> ids) const {
    require(kernel().remove(call_, table.raw(), reinterpret_cast<const tumult_id*>(ids.data()), ids.size()));
  }
  void remove(Table table, Id id) const { remove(table, {&id, 1}); }

  /// In a serial system: carries out the removals asked for so far. Afterwards, find rows again by their ids.
  void remove_now() const { require(kernel().remove_now(call_)); }

  /// Says that a cell is about to be written, so that a command that then refuses has it put back, and indexes see it.
  void touch(const tumult_column* column, Row row) const { require(kernel().touch(call_, column, nullptr, row, 1)); }
  /// Reports that content went wrong for a row, whose step the caller then skips. It throws if the run must stop.
  void fault(Place place, Table table, Id row, const std::string& text) const {
    require(kernel().fault(call_, place, table.raw(), static_cast<tumult_id>(row), text.c_str()));
  }

  /// In a start hook: says that these cells were drawn at random, so that a patch does not draw them again.
  void mark_random(const tumult_column* column, Row first, Row count) const {
    kernel().mark_random(call_, column, first, count);
  }
  /// In a restore hook: whether the content was patched, and how.
  const tumult_load_info& load() const { return *kernel().load(call_); }

  /// Runs a command at the end of this tick or command.
  void queue(const char* method, const char* params) const { kernel().queue_command(call_, method, params); }
  void queue(const std::string& method, const std::string& params) const { queue(method.c_str(), params.c_str()); }
  /// In a command that may yet refuse after writing: copies every column that it may write. See also `touch`.
  void checkpoint() const { require(kernel().checkpoint(call_)); }
  void end_run(const char* reason) const { kernel().end_run(call_, reason); }
  void end_run(const std::string& reason) const { end_run(reason.c_str()); }

  tumult_call* raw() const { return call_; }

 private:
  tumult_call* call_;
};

/// Scratch memory of which each running call has its own.
template <class T>
class PerWorker {
 public:
  explicit PerWorker(const Context& context) : slots_(context.scope()->clock->workers) {}
  T& operator[](const Call& call) { return slots_[call.worker()].scratch; }

 private:
  struct alignas(64) Slot {
    T scratch;
  };
  std::vector<Slot> slots_;
};

namespace detail {

/// Calls `use(Json&)` with an empty Json that has the memory of `kept`. It may be called again from within `use`.
template <class Use>
void reusing(Json& kept, Use&& use) {
  constexpr std::size_t most_kept = 64U << 10U;
  Json json = std::move(kept);
  json.clear();
  use(json);
  if (json.text().size() <= most_kept) kept = std::move(json);
}

}  // namespace detail

/// A kind of record.
class Topic {
 public:
  Topic() = default;
  explicit Topic(const tumult_topic* topic, PerWorker<Json>* scratch = nullptr) : topic_(topic), scratch_(scratch) {}

  bool listening() const { return topic_->listening != 0; }
  /// `fill(Json&)` writes the record's fields. It runs only if someone listens, so it must change nothing.
  template <class Fill>
  void emit(const Call& call, Fill&& fill) const {
    if (!listening()) return;
    Json fresh;
    detail::reusing(scratch_ != nullptr ? (*scratch_)[call] : fresh, [&](Json& members) {
      fill(members);
      call.kernel().emit(call.raw(), topic_, members.text().data(), members.text().size());
    });
  }

 private:
  const tumult_topic* topic_ = nullptr;
  PerWorker<Json>* scratch_ = nullptr;
};

/// Sends messages to a queue, giving these of its columns.
template <class... T>
class Sender {
 public:
  Sender() = default;
  explicit Sender(Table queue, Read<T>... columns) : queue_(queue), columns_{columns.raw()...} {}

  void send(const Call& call, Id sender, const T&... cells) const { send_all(call, {&sender, 1}, &cells...); }
  /// Each pointer is to one cell for each sender.
  void send_all(const Call& call, std::span<const Id> senders, const T*... cells) const {
    const std::array<const void*, sizeof...(T)> pointers{cells...};
    require(call.kernel().send(call.raw(), queue_.raw(), reinterpret_cast<const tumult_id*>(senders.data()),
                               senders.size(), columns_.data(), pointers.data(), columns_.size()));
  }

 private:
  Table queue_;
  std::array<const tumult_column*, sizeof...(T)> columns_{};
};

}  // namespace tumult

// A small harness for testing plugins and content, with any test framework or none.
#pragma once

#include <tumult/host.hpp>

namespace tumult::testing {

/// A world from a scenario's text, with undeclared access caught and every record kept for `records`.
class Stage : public World {
 public:
  explicit Stage(std::string scenario) : Stage(Options{.text = std::move(scenario)}) {}
  explicit Stage(Options options) : World(checked(std::move(options))) { subscribe(""); }

  /// Adds a row. `values` is a JSON object of its cells.
  Id spawn(const std::string& table, const std::string& values = "{}") const {
    return call("world.spawn", join(R"({"table":")", table, R"(","values":)", values, "}"))["ids"].at(0).id();
  }

  /// The row whose column `name` holds that text.
  Id named(const std::string& table, const std::string& name) const {
    Json params;
    params.object([&] { params.field("table", table).key("ids").list(std::array{name}).key("columns").raw("[]"); });
    return call("world.read", params.text())["ids"].at(0).id();
  }

  /// One cell; with no id, that of the first row. Of a cell that holds several T, it is the first.
  template <class T>
  T get(const std::string& table, const std::string& name, Id id = Id::none) const {
    return column<T>(table, name).lanes(row_of(table, id)).front();
  }
  template <class T>
  void set(const std::string& table, const std::string& name, Id id, const T& value) const {
    const Write<T> cells = column<T>(table, name);
    cells.lanes(row_of(table, id)).front() = value;
    commit(cells);
  }

  /// Every record so far whose topic begins with `prefix`.
  std::vector<Value> records(std::string_view prefix) {
    for (Document& record : poll()) records_.push_back(std::move(record));
    std::vector<Value> found;
    for (const Value& record : records_) {
      if (record["topic"].text().starts_with(prefix)) found.push_back(record);
    }
    return found;
  }

  /// Steps until `holds()`, for at most `ticks`, and says whether it did.
  template <class Holds>
  bool step_until(Holds&& holds, Tick ticks) const {
    for (; ticks > 0 && !holds(); --ticks) step();
    return holds();
  }

 private:
  static Options checked(Options options) {
    options.flags |= TUMULT_CHECK_ACCESS | TUMULT_STOP_ON_FAULT;
    return options;
  }

  Row row_of(const std::string& name, Id id) const {
    const Table found = table(name);
    const Row row = id == Id::none ? 0 : found.row(id);
    if (row >= found.rows()) throw Error(join(name, " has no such row"));
    return row;
  }

  std::vector<Document> records_;
};

/// For a test with no framework: throws unless what it claims holds.
inline void expect(bool holds, std::string_view claim) {
  if (!holds) throw Error(join("it is not true that ", claim));
}

/// What `action()` is refused with; empty if it is not.
template <class Action>
std::string refusal(Action&& action) {
  try {
    action();
  } catch (const HostError& error) {
    return error.what();
  }
  return {};
}

/// The errors that a scenario's text gives, a line each; empty if it loads.
inline std::string errors_of(const std::string& scenario) {
  return refusal([&] { return Stage(scenario); });
}

}  // namespace tumult::testing

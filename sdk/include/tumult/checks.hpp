// Checks that a scenario and its plugins keep the rules that make runs repeat. `tumult plugin check` runs these, and a
// test can too. Each throws an Error that says what differed.
#pragma once

#include <algorithm>
#include <cstring>
#include <tumult/host.hpp>

namespace tumult::checks {

/// Throws unless two worlds of the same content are in the same state.
inline void require_same(const World& expected, const World& actual, std::string_view circumstance) {
  if (expected.hash() == actual.hash()) return;
  std::string columns;
  const Document description = expected.call("describe");
  for (const Value described : description["tables"]) {
    const Table table = expected.table(std::string(described["name"].text()));
    const Table other = actual.table(std::string(table.name()));
    if (!std::equal(table.ids().begin(), table.ids().end(), other.ids().begin(), other.ids().end())) {
      columns += join(" the rows of ", table.name(), ",");
      continue;
    }
    for (const tumult_column* column : table.columns()) {
      const std::size_t bytes =
          visit_type(column->type, [](auto lane) { return sizeof(lane); }) * column->lanes * table.rows();
      if (std::memcmp(column->readable, other.find(column->name)->readable, bytes) != 0) {
        columns += join(" ", table.name(), ".", column->name, ",");
      }
    }
  }
  throw Error(join(circumstance, ", the state differs", columns.empty() ? "" : " in", columns, " by tick ",
                   std::to_string(expected.tick())));
}

/// Every system touches only the columns that it declares.
inline void declared_access(Options options, std::uint64_t ticks) {
  options.flags |= TUMULT_CHECK_ACCESS;
  World(options).step(ticks);
}

/// Worlds in one process share nothing, and being listened to changes nothing.
inline void two_worlds(const Options& options, std::uint64_t ticks) {
  const World quiet(options);
  const World heard(options);
  heard.subscribe("");
  for (std::uint64_t tick = 0; tick < ticks; ++tick) {
    quiet.step();
    heard.step();
    while (tumult_poll(heard.raw()) != nullptr) {
    }
  }
  require_same(quiet, heard, "With two worlds at once, one of them listened to");
}

inline void thread_counts(Options options, std::uint64_t ticks) {
  options.threads = 1;
  const World serial(options);
  serial.step(ticks);
  options.flags |= TUMULT_EAGER_THREADS;
  for (const std::uint32_t threads : {2, 8}) {
    options.threads = threads;
    const World parallel(options);
    parallel.step(ticks);
    require_same(serial, parallel, join("On ", std::to_string(threads), " threads"));
  }
}

/// A run that is moved into a new world at each of several stops, and so loses all but its tables, goes on the same.
inline void saves(const Options& options, std::uint64_t ticks, std::uint64_t stops) {
  const World whole(options);
  World moved(options);
  for (std::uint64_t stop = 1; stop <= stops; ++stop) {
    // Uneven stretches, so that the stops do not all fall on the same beat of some period.
    const std::uint64_t stretch = ticks / stops + stop % 3;
    whole.step(stretch);
    moved.step(stretch);
    require_same(whole, moved, "After a save and a load (is some state kept outside the tables?)");
    World next(options);
    next.load(moved.save());
    require_same(whole, next, "Straight after a load (does restoring change the state?)");
    moved = std::move(next);
  }
}

}  // namespace tumult::checks

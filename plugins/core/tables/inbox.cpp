// See inbox.hpp.
#include "inbox.hpp"

#include <cstring>

namespace tumult::tables {

Inbox::Inbox(const Setup& setup, Table queue, std::string_view rule)
    : queue_(queue),
      table_(setup.spawns(setup.table(join("inbox_of_", rule), "The messages that a rule has yet to read",
                                      {.flags = TUMULT_PRIVATE}))) {
  for (const tumult_column* column : queue.columns()) {
    if ((column->flags & TUMULT_PRIVATE) != 0) continue;
    setup.uses(column, TUMULT_READ);
    const ColumnOptions options{.target = column->target != nullptr ? column->target->name : "",
                                .names = column->names != nullptr ? column->names : ""};
    copies_.emplace_back(column, setup.column(table_, column->name, column->type, column->lanes, "", options));
  }
}

void Inbox::collect(const Call& call) const {
  if (queue_.rows() == 0) return;
  const Row first = call.spawn(table_, queue_.rows());
  for (const auto& [from, to] : copies_) {
    const std::size_t size = cell_bytes(from->type, from->lanes);
    std::memcpy(static_cast<std::byte*>(to->writable) + first * size, from->readable, queue_.rows() * size);
  }
}

void Inbox::clear(const Call& call) const { call.remove(table_, table_.ids()); }

}  // namespace tumult::tables

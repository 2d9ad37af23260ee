#include "saves/hash.hpp"

#include "bytes.hpp"

namespace tumult::kernel {

std::uint64_t hash_state(World& world, const PartVisitor& visit) {
  world.require_whole();
  const std::array<std::uint64_t, 2> clock{static_cast<std::uint64_t>(world.clock.tick), world.seed};
  std::uint64_t whole = checksum(world.ended, checksum(bytes_of(std::span(clock.data(), clock.size()))));
  const auto add = [&](const TableStore& table, const ColumnStore* column, std::uint64_t part) {
    whole = checksum(column != nullptr ? column->name : table.name, whole ^ part);
    if (visit) visit(table, column, part);
  };
  for (TableStore* table : world.store.tables()) {
    const Population& population = table->population();
    add(*table, nullptr, checksum(bytes_of(std::span(population.free)), checksum(bytes_of(std::span(population.ids)))));
    for (const auto& [name, column] : table->by_name()) add(*table, &column, checksum(column.bytes()));
  }
  return whole;
}

}  // namespace tumult::kernel

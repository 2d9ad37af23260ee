#include "recording/format.hpp"

#include "saves/hash.hpp"

namespace tumult::kernel {

Fingerprint::Fingerprint(World& world) {
  whole = hash_state(world, [this](const TableStore&, const ColumnStore*, std::uint64_t part) {
    parts.append(reinterpret_cast<const char*>(&part), bytes_per_part);
  });
}

std::vector<std::string> part_names(World& world) {
  std::vector<std::string> names;
  hash_state(world, [&names](const TableStore& table, const ColumnStore* column, std::uint64_t) {
    names.push_back(column != nullptr ? column->full_name() : join(table.name, " (its rows)"));
  });
  return names;
}

}  // namespace tumult::kernel

// Hashes of state. Tables and columns are taken by name, so the order of declaring makes no difference.
#pragma once

#include "world.hpp"

namespace tumult::kernel {

/// Is told the hash of each part of the state. A null column stands for the table's ids.
using PartVisitor = std::function<void(const TableStore&, const ColumnStore*, std::uint64_t)>;

std::uint64_t hash_state(World& world, const PartVisitor& visit = {});

}  // namespace tumult::kernel

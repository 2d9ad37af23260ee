// Writes the parts of a save's body. SaveReader reads each back.
#pragma once

#include "saves/envelope.hpp"

namespace tumult::kernel {

using OutputArchive = cereal::PortableBinaryOutputArchive;

inline void write_bytes(OutputArchive& archive, std::string_view bytes) {
  if (!bytes.empty()) archive(cereal::binary_data(bytes.data(), bytes.size()));
}

/// A count of items of that size, and their bytes.
inline void write_counted(OutputArchive& archive, std::string_view bytes, std::size_t item_bytes = 1) {
  archive(std::uint64_t{bytes.size() / item_bytes});
  write_bytes(archive, bytes);
}

}  // namespace tumult::kernel

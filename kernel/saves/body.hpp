// A save's body, as views of its bytes. docs/saves.md gives the layout.
#pragma once

#include "saves/envelope.hpp"
#include "world.hpp"

namespace tumult::kernel {

struct SavedColumn {
  std::string_view name;
  std::uint32_t type;
  std::uint32_t lanes;
  std::string_view cells;
};

struct SavedTable {
  Row rows() const { return static_cast<Row>(ids.size() / sizeof(tumult_id)); }

  std::string_view name;
  std::string_view ids;
  std::string_view free;
  std::uint32_t retired = 0;
  std::vector<SavedColumn> columns{};
};

struct SaveBody {
  /// Throws if the save is damaged.
  explicit SaveBody(std::string_view save);

  SaveReader reader;
  Tick tick;
  std::int64_t tick_microseconds;
  std::uint64_t seed;
  std::string_view ended;
  std::string_view texts;  ///< Each ends in a zero byte.
  std::vector<SavedTable> tables;
  // These are not in format 1.
  double carried_microseconds = 0;
  PackedOrigin::Label label;
  std::string_view origin;
};

/// Reads a column's name and shape. Throws if it has none.
SavedColumn read_shape(SaveReader& reader);

void write_body(World& world, cereal::PortableBinaryOutputArchive& archive);

}  // namespace tumult::kernel

// Writes a save's body. load.cpp reads the same fields in the same order.
#include "saves/save.hpp"

#include "platform.hpp"
#include "saves/envelope.hpp"

namespace tumult::kernel {
namespace {

using OutputArchive = cereal::PortableBinaryOutputArchive;

template <class T>
void write_counted(OutputArchive& archive, const T* items, std::size_t count) {
  archive(std::uint64_t{count});
  if (count != 0) archive(cereal::binary_data(static_cast<const T*>(items), count * sizeof(T)));
}

void write_text(OutputArchive& archive, std::string_view text) { write_counted(archive, text.data(), text.size()); }

void write_table(OutputArchive& archive, TableStore& table) {
  write_text(archive, table.name);
  const Population& population = table.population();
  write_counted(archive, population.ids.data(), population.ids.size());
  write_counted(archive, population.free.data(), population.free.size());
  archive(table.column_count);
  for (const auto& [name, column] : table.by_name()) {
    write_text(archive, name);
    archive(column.type, column.lanes);
    const std::string_view bytes = column.bytes();
    archive(cereal::binary_data(bytes.data(), bytes.size()));
  }
}

}  // namespace

std::string_view save_state(World& world, Buffer& into) {
  world.require_whole();
  return seal_save(into, [&world](OutputArchive& archive) {
    archive(world.clock.tick, world.clock.tick_microseconds, world.seed);
    write_text(archive, world.ended);
    write_text(archive, world.store.symbols.all());
    archive(static_cast<std::uint32_t>(world.store.tables().size()));
    for (TableStore* table : world.store.tables()) write_table(archive, *table);
  });
}

void save_to_file(World& world, const std::string& path) {
  world.content->require_unrelated(path);
  replace_file(path, compress_save(save_state(world)));
}

}  // namespace tumult::kernel

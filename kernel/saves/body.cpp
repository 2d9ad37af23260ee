#include "saves/body.hpp"

#include "bytes.hpp"
#include "saves/archive.hpp"
#include "storage/cells.hpp"

namespace tumult::kernel {
namespace {

void write_saved_table(OutputArchive& archive, TableStore& table) {
  write_counted(archive, table.name);
  const Population& population = table.population();
  write_counted(archive, bytes_of(std::span(population.ids)), sizeof(tumult_id));
  write_counted(archive, bytes_of(std::span(population.free)), sizeof(tumult_id));
  archive(population.retired, table.column_count);
  for (const auto& [name, column] : table.by_name()) {
    write_counted(archive, name);
    archive(column.type, column.lanes);
    write_bytes(archive, column.bytes());
  }
}

SavedTable read_saved_table(SaveReader& reader) {
  SavedTable table{reader.text(), reader.counted(sizeof(tumult_id)), reader.counted(sizeof(tumult_id))};
  if (reader.format > 1) table.retired = reader.number<std::uint32_t>();
  // A slot retires after two million uses, so even this many would take years of nothing else.
  constexpr std::uint32_t most_retired = 1U << 24U;
  if (table.ids.size() / sizeof(tumult_id) > most_rows || table.free.size() / sizeof(tumult_id) > most_rows ||
      table.retired > most_retired) {
    throw_damaged("a table has too many rows");
  }
  for (auto count = reader.number<std::uint32_t>(); count > 0; --count) {
    SavedColumn& column = table.columns.emplace_back(read_shape(reader));
    column.cells = reader.bytes(table.rows() * cell_bytes(column.type, column.lanes));
    if (column.type == TUMULT_BOOL && first_bad_lane(column.type, column.cells))
      throw_damaged("a bool is neither 0 nor 1");
  }
  return table;
}

}  // namespace

SavedColumn read_shape(SaveReader& reader) {
  const SavedColumn column{reader.text(), reader.number<std::uint32_t>(), reader.number<std::uint32_t>(), {}};
  if (column.type == TUMULT_ANY_TYPE || column.type > TUMULT_ID || column.lanes == 0)
    throw_damaged("a column has no type");
  return column;
}

void write_body(World& world, OutputArchive& archive) {
  archive(world.clock.tick, world.clock.tick_microseconds, world.seed);
  write_counted(archive, world.ended);
  write_counted(archive, world.store.symbols.all());
  archive(static_cast<std::uint32_t>(world.store.tables().size()));
  for (TableStore* table : world.store.tables()) write_saved_table(archive, *table);
  const PackedOrigin::Label& label = world.origin->label;
  archive(world.carried_microseconds, label.content, label.seed, label.start);
  write_counted(archive, world.origin->bytes);
}

SaveBody::SaveBody(std::string_view save)
    : reader(save),
      tick(reader.number<Tick>()),
      tick_microseconds(reader.number<std::int64_t>()),
      seed(reader.number<std::uint64_t>()),
      ended(reader.text()),
      texts(reader.counted()) {
  if (!texts.empty() && texts.back() != '\0') throw_damaged("its last name has no end");
  for (auto count = reader.number<std::uint32_t>(); count > 0; --count) tables.push_back(read_saved_table(reader));
  if (reader.format > 1) {
    carried_microseconds = reader.number<double>();
    label = {reader.number<std::uint64_t>(), reader.number<std::uint64_t>(), reader.number<std::uint64_t>()};
    origin = reader.counted();
  }
  if (!reader.at_end()) throw_damaged("it holds more than it says");
}

}  // namespace tumult::kernel

#include "saves/origin.hpp"

#include <array>
#include <tumult/unstable/hash_table.hpp>

#include "bytes.hpp"
#include "saves/archive.hpp"
#include "saves/body.hpp"
#include "saves/renames.hpp"
#include "storage/cells.hpp"

namespace tumult::kernel {
namespace {

/// Turns the id of a row that was spawned in its turn into zero, which compresses to nothing; and back.
tumult_id against_spawning_order(tumult_id id, std::size_t row) { return id ^ (first_generation + row); }

void write_ids(OutputArchive& archive, std::span<const tumult_id> ids) {
  archive(std::uint64_t{ids.size()});
  std::array<tumult_id, 1024> piece;
  for (std::size_t first = 0; first < ids.size(); first += piece.size()) {
    const std::size_t count = std::min(piece.size(), ids.size() - first);
    for (std::size_t at = 0; at < count; ++at) piece[at] = against_spawning_order(ids[first + at], first + at);
    write_bytes(archive, bytes_of(std::span<const tumult_id>(piece.data(), count)));
  }
}

/// Among a column's flags: its cells are written as a dictionary of symbols, and then a number for each.
constexpr std::uint32_t has_dictionary = 1U << 31U;
/// The same: the name of its target follows its templates.
constexpr std::uint32_t has_target = 1U << 30U;

struct NumberedSymbols {
  std::vector<Symbol> dictionary;
  std::vector<std::uint16_t> numbers;  ///< From 1.
};

/// zstd is slow to find the repeats in a long column of symbols. None if it is short, or has too many different ones.
std::optional<NumberedSymbols> numbered(std::string_view cells) {
  constexpr std::size_t fewest_cells = 4096;
  if (cells.size() < fewest_cells * sizeof(Symbol)) return {};
  NumberedSymbols result{{}, std::vector<std::uint16_t>(cells.size() / sizeof(Symbol))};
  HashTable<Symbol, std::uint32_t> number_of(4 * fewest_cells);
  for (std::size_t at = 0; at < result.numbers.size(); ++at) {
    Symbol name{};
    std::memcpy(&name, cells.data() + at * sizeof(name), sizeof(name));
    const std::uint32_t number = number_of.obtain(name, [&] {
      result.dictionary.push_back(name);
      return static_cast<std::uint32_t>(result.dictionary.size());
    });
    if (number > UINT16_MAX) return {};
    result.numbers[at] = static_cast<std::uint16_t>(number);
  }
  return result;
}

std::string read_numbered(SaveReader& reader, std::size_t length) {
  const std::string_view dictionary = reader.counted(sizeof(Symbol));
  std::vector<std::uint16_t> numbers;
  assign_bytes(numbers, reader.counted(sizeof(std::uint16_t)));
  const auto is_known = [&](std::uint16_t number) {
    return number != 0 && number <= dictionary.size() / sizeof(Symbol);
  };
  if (numbers.size() * sizeof(Symbol) != length || !std::ranges::all_of(numbers, is_known))
    throw_damaged("what it says of its content does not add up");
  std::string cells(length, '\0');
  for (std::size_t at = 0; at < numbers.size(); ++at)
    std::memcpy(&cells[at * sizeof(Symbol)], &dictionary[(numbers[at] - 1) * sizeof(Symbol)], sizeof(Symbol));
  return cells;
}

/// `cells` stands for the column's own, so that a live column need not be copied.
void write_origin_column(OutputArchive& archive, const OriginColumn& column, std::string_view cells) {
  write_counted(archive, column.name);
  const auto symbols = column.type == TUMULT_SYMBOL ? numbered(cells) : std::nullopt;
  archive(column.type, column.lanes,
          column.flags | (symbols ? has_dictionary : 0) | (column.target.empty() ? 0 : has_target));
  write_bytes(archive, column.initial);
  if (symbols) {
    write_counted(archive, bytes_of(std::span(symbols->dictionary)), sizeof(Symbol));
    write_counted(archive, bytes_of(std::span(symbols->numbers)), sizeof(std::uint16_t));
  } else {
    write_counted(archive, cells);
  }
  write_counted(archive, column.drawn);
  archive(std::uint64_t{column.templates.size()});
  for (const Templates& templates : column.templates) {
    write_counted(archive, templates.kind);
    archive(std::uint64_t{templates.cells.size()});
    for (const auto& [name, cell] : templates.cells) {
      archive(static_cast<tumult_symbol>(name));
      write_counted(archive, cell);
    }
  }
  if (!column.target.empty()) write_counted(archive, column.target);
}

OriginColumn read_origin_column(SaveReader& reader, std::size_t rows) {
  const SavedColumn shape = read_shape(reader);
  const std::size_t size = cell_bytes(shape.type, shape.lanes);
  const auto empty_or = [&](std::size_t length) {
    const std::string_view bytes = reader.counted();
    if (!bytes.empty() && bytes.size() != length) throw_damaged("what it says of its content does not add up");
    return std::string(bytes);
  };
  const auto flags = reader.number<std::uint32_t>();
  OriginColumn column{std::string(shape.name),
                      shape.type,
                      shape.lanes,
                      flags & ~(has_dictionary | has_target),
                      std::string(reader.bytes(size)),
                      (flags & has_dictionary) != 0 ? read_numbered(reader, rows * size) : empty_or(rows * size),
                      empty_or(rows)};
  for (auto count = reader.number<std::uint64_t>(); count > 0; --count) {
    Templates& templates = column.templates.emplace_back(Templates{std::string(reader.text())});
    for (auto names = reader.number<std::uint64_t>(); names > 0; --names) {
      const Symbol name{reader.number<tumult_symbol>()};
      templates.cells[name] = empty_or(size);
    }
  }
  if ((flags & has_target) != 0) column.target = reader.text();
  return column;
}

/// `cells_of(table, column)` gives the cells to write.
template <class CellsOf>
std::string packed(const Origin& origin, CellsOf cells_of) {
  return seal_compressed([&](OutputArchive& archive) {
    archive(std::uint64_t{origin.renames.size()});
    for (const std::string& rename : origin.renames) write_counted(archive, rename);
    archive(std::uint64_t{origin.tables.size()});
    for (const OriginTable& table : origin.tables) {
      write_counted(archive, table.name);
      write_ids(archive, table.ids);
      archive(table.first_rows, std::uint64_t{table.columns.size()});
      for (const OriginColumn& column : table.columns) write_origin_column(archive, column, cells_of(table, column));
    }
  });
}

OriginColumn described(ColumnStore& column) {
  TableStore& table = store_of(column.table);
  OriginColumn origin{column.name, column.type, column.lanes, column.flags & TUMULT_DISPOSABLE, column.initial};
  const ColumnStore* mirrored = table.original != nullptr ? table.original->find(column.name) : nullptr;
  const bool alike = mirrored != nullptr && mirrored->type == column.type && mirrored->lanes == column.lanes;
  origin.templates = alike ? mirrored->templates : column.templates;
  if (column.target != nullptr) origin.target = column.target->name;
  if (!column.drawn.empty()) {
    column.drawn.resize(table.slots);
    for (const tumult_id id : table.population().ids) origin.drawn += column.drawn[slot_of(id)] ? '\1' : '\0';
    column.drawn = {};
  }
  return origin;
}

}  // namespace

char* OriginColumn::spread(std::size_t rows) {
  while (cells.size() < rows * initial.size()) cells += initial;
  return cells.data();
}

PackedOrigin capture_origin(World& world) {
  Origin origin{listed_renames(world.scenario["renamed"]), {}};
  std::uint64_t content = checksum(TUMULT_VERSION, world.content->hash("seed"));
  for (TableStore* table : world.store.tables()) {
    OriginTable& kept = origin.tables.emplace_back(
        OriginTable{table->name, {table->ids, table->ids + table->rows}, std::min(table->first_rows, table->rows)});
    for (auto& [name, column] : table->by_name()) {
      kept.columns.push_back(described(column));
      content = checksum(column.initial, checksum(name, checksum(table->name, content + column.type)));
    }
  }
  std::string bytes = packed(origin, [&world](const OriginTable& table, const OriginColumn& column) {
    const std::string_view cells = world.store.existing(table.name).existing(column.name).bytes();
    // If each cell equals the next, they are all the first.
    const bool initial = cells.starts_with(column.initial) && cells.starts_with(cells.substr(column.initial.size()));
    return initial ? std::string_view() : cells;
  });
  return {{content, world.seed, checksum(bytes)}, std::move(bytes)};
}

std::string pack_origin(const Origin& origin) {
  return packed(origin, [](const OriginTable&, const OriginColumn& column) { return std::string_view(column.cells); });
}

Origin unpack_origin(std::string_view bytes) {
  SaveReader reader(bytes);
  Origin origin;
  for (auto count = reader.number<std::uint64_t>(); count > 0; --count) origin.renames.emplace(reader.text());
  for (auto count = reader.number<std::uint64_t>(); count > 0; --count) {
    OriginTable& table = origin.tables.emplace_back(OriginTable{std::string(reader.text())});
    assign_bytes(table.ids, reader.counted(sizeof(tumult_id)));
    for (std::size_t row = 0; row < table.ids.size(); ++row)
      table.ids[row] = against_spawning_order(table.ids[row], row);
    table.first_rows = reader.number<Row>();
    if (table.first_rows > table.ids.size()) throw_damaged("what it says of its content does not add up");
    for (auto columns = reader.number<std::uint64_t>(); columns > 0; --columns) {
      table.columns.push_back(read_origin_column(reader, table.ids.size()));
    }
  }
  return origin;
}

}  // namespace tumult::kernel

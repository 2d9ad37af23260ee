#include "link/snapshot.hpp"

#include <bit>

#include "bytes.hpp"
#include "commands/dispatch.hpp"
#include "storage/cells.hpp"

namespace tumult::kernel {
namespace {

static_assert(std::endian::native == std::endian::little, "frames are cells as they lie, and must be little-endian");

constexpr std::string_view ids_name = "#id";

/// A part's cells, and their shape.
struct PartLayout {
  explicit PartLayout(const SnapshotPart& part)
      : name(part.column != nullptr ? part.column->name : ids_name),
        type(part.column != nullptr ? part.column->type : std::uint32_t{TUMULT_ID}),
        lanes(part.column != nullptr ? part.column->lanes : 1),
        bytes(part.column != nullptr ? part.column->bytes() : bytes_of(std::span(part.table->ids, part.table->rows))) {}

  std::size_t row_bytes() const { return cell_bytes(type) * lanes; }
  /// On the wire every type is a number.
  std::string_view wire_type() const {
    if (type == TUMULT_BOOL) return "u8";
    return type == TUMULT_SYMBOL || type == TUMULT_ID ? "u64" : type_names[type];
  }

  std::string_view name;
  std::uint32_t type;
  std::uint32_t lanes;
  std::string_view bytes;
};

SnapshotPart find_part(TableStore& table, std::string_view name) {
  return {&table, name == ids_name ? nullptr : &table.existing(name)};
}

/// The dot in "table.column", where either name may have dots of its own, as a plugin's private ones do.
std::size_t end_of_table(Store& store, std::string_view name) {
  std::size_t dot = name.rfind('.');
  while (dot != 0 && dot != name.npos && store.find(name.substr(0, dot)) == nullptr) dot = name.rfind('.', dot - 1);
  return dot != name.npos ? dot : name.rfind('.');
}

void add_whole_table(TableStore& table, std::vector<SnapshotPart>& parts) {
  parts.push_back({&table, nullptr});
  for (ColumnStore* column : table.stores()) parts.push_back({&table, column});
}

/// Those of `ids` that are gone are left out.
std::string gather_rows(const TableStore& table, const PartLayout& layout, Value ids) {
  if (ids.size() * layout.row_bytes() > largest_table) throw Error("that is too many rows");
  std::string cells;
  for (const Value id : ids) {
    const Row row = tumult_row_of(&table, id.integer());
    if (row != no_row) cells += layout.bytes.substr(row * layout.row_bytes(), layout.row_bytes());
  }
  return cells;
}

template <class Word>
Word word_at(std::string_view frame, std::size_t index) {
  Word word{};
  std::memcpy(&word, frame.data() + index * sizeof(word), sizeof(word));
  return word;
}

std::vector<Row> rows_of_id_frame(const TableStore& table, std::string_view frame) {
  if (frame.size() % sizeof(tumult_id) != 0) throw Error("a frame of ids has 8 bytes for each");
  std::vector<Row> rows(frame.size() / sizeof(tumult_id));
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const auto id = word_at<tumult_id>(frame, index);
    rows[index] = tumult_row_of(&table, id);
    if (rows[index] == no_row) throw Error(join(table.name, " has no row with the id ", std::to_string(id)));
  }
  return rows;
}

void check_frame(const SnapshotPart& part, Value declared, std::string_view frame, std::size_t rows,
                 const Symbols& symbols) {
  const PartLayout layout(part);
  const std::string name = part.column->full_name();
  require_open(*part.column);
  if (declared["type"] && declared["type"].text() != layout.wire_type()) {
    throw Error(join(name, " holds ", layout.wire_type(), ", not ", declared["type"].text()));
  }
  if (frame.size() != rows * layout.row_bytes()) {
    throw Error(join(name, " needs ", std::to_string(rows * layout.row_bytes()), " bytes for ", std::to_string(rows),
                     " rows, not ", std::to_string(frame.size())));
  }
  if (const auto lane = first_bad_lane(*part.column, frame)) {
    throw Error(
        join(name, " is given no valid ", type_names[layout.type], " in row ", std::to_string(*lane / layout.lanes)));
  }
  if (layout.type == TUMULT_SYMBOL && symbols.first_unknown(frame)) {
    throw Error(join(name, " is given an unknown symbol; list its text under `texts`"));
  }
}

}  // namespace

std::vector<SnapshotPart> snapshot_parts(Store& store, Value names) {
  std::vector<SnapshotPart> parts;
  if (names.size() == 0) {
    for (TableStore* table : store.tables()) add_whole_table(*table, parts);
  }
  std::set<std::string_view> seen;
  for (const Value each : names) {
    const std::string_view name = each.text();
    if (!seen.insert(name).second) throw Error(join(backquoted(name), " is named twice"));
    const std::size_t dot = end_of_table(store, name);
    if (dot == std::string_view::npos || store.find(name) != nullptr) {
      add_whole_table(store.existing(name), parts);
    } else {
      parts.push_back(find_part(store.existing(name.substr(0, dot)), name.substr(dot + 1)));
    }
  }
  return parts;
}

Frames read_snapshot(World& world, std::span<const SnapshotPart> parts, Value range, Json& header,
                     std::list<std::string>& scratch) {
  world.require_whole();
  Frames frames;
  header.field("time", world.time()).field("ticks", world.clock.tick).array("columns", [&] {
    for (const SnapshotPart& part : parts) {
      const PartLayout layout(part);
      const std::string_view cells =
          range["ids"] ? scratch.emplace_back(gather_rows(*part.table, layout, range["ids"])) : layout.bytes;
      const std::size_t offered = cells.size() / layout.row_bytes();
      const std::size_t first = std::min<std::size_t>(range["offset"].integer(), offered);
      const std::size_t rows =
          std::min<std::size_t>(range["limit"] ? range["limit"].integer() : offered, offered - first);
      frames.push_back(cells.substr(first * layout.row_bytes(), rows * layout.row_bytes()));
      header.object([&] {
        header.field("table", part.table->name).field("name", layout.name).field("type", layout.wire_type());
        header.field("lanes", layout.lanes).field("rows", rows).field("total", part.table->rows);
        if (layout.wire_type() != type_names[layout.type]) header.field("meaning", type_names[layout.type]);
      });
    }
  });
  return frames;
}

void write_snapshot(World& world, Value params, std::span<const std::string_view> frames) {
  world.require_whole();
  const Value declared = params["columns"];
  if (declared.size() != frames.size()) {
    throw Error(join(std::to_string(declared.size()), " columns are named, but ", std::to_string(frames.size()),
                     " frames follow"));
  }
  for (const Value text : params["texts"]) world.store.symbols.intern(text.text());

  std::vector<SnapshotPart> parts;
  std::map<const TableStore*, std::vector<Row>> picked;
  for (std::size_t index = 0; index < frames.size(); ++index) {
    const Value each = declared.at(index);
    const SnapshotPart part = find_part(world.store.existing(each["table"].text()), each["name"].text());
    if (part.column == nullptr) picked[part.table] = rows_of_id_frame(*part.table, frames[index]);
    parts.push_back(part);
  }
  for (std::size_t index = 0; index < frames.size(); ++index) {
    const SnapshotPart& part = parts[index];
    const std::size_t rows = picked.contains(part.table) ? picked[part.table].size() : part.table->rows;
    if (part.column != nullptr) check_frame(part, declared.at(index), frames[index], rows, world.store.symbols);
  }

  for (std::size_t index = 0; index < frames.size(); ++index) {
    ColumnStore* const column = parts[index].column;
    const char* from = frames[index].data();
    if (column == nullptr || frames[index].empty()) continue;
    if (const auto rows = picked.find(parts[index].table); rows == picked.end()) {
      std::memcpy(column->cell(0), from, frames[index].size());
      announce_write(world, *column);
    } else {
      for (const Row row : rows->second) {
        std::memcpy(column->cell(row), from, column->row_bytes());
        from += column->row_bytes();
      }
      announce_write(world, *column, rows->second);
    }
  }
}

}  // namespace tumult::kernel

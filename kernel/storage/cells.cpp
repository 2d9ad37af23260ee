#include "storage/cells.hpp"

#include <cmath>
#include <utility>

#include "content/diagnostics.hpp"

namespace tumult::kernel {
namespace {

template <class T>
T load_lane(const char* lane) {
  T value;
  std::memcpy(&value, lane, sizeof(value));
  return value;
}

template <class T>
bool store_lane(char* lane, T value) {
  std::memcpy(lane, &value, sizeof(value));
  return true;
}

/// Reads a 64-bit integer from its digits, which a double may not hold.
template <class T>
bool store_digits(char* lane, std::string_view digits) {
  T whole = 0;
  const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), whole);
  return read.ec == std::errc() && read.ptr == digits.data() + digits.size() && store_lane(lane, whole);
}

[[noreturn]] void refuse_choice(const ColumnStore& column, std::string_view text, const Symbols& symbols) {
  std::vector<std::string_view> names;
  for (const Symbol name : std::span(column.choices).subspan(1)) names.emplace_back(symbols.text(name));
  std::ranges::sort(names);
  throw Error(unknown_name(column.names, text, names));
}

bool parse_lane(const ColumnStore& column, Value value, Symbols& symbols, char* lane) {
  if (value.is_list() || value.is_map()) return false;
  if (column.type == TUMULT_SYMBOL) {
    const std::string_view text = value ? value.text() : "";
    if (!column.allows(symbol(text))) refuse_choice(column, text, symbols);
    return store_lane(lane, symbols.intern(text));
  }
  if (column.type == TUMULT_ID && (!value || (value.is_number() && value.number() == 0)))
    return store_lane(lane, Id::none);
  if (column.type == TUMULT_ID && value.is_text() && column.target != nullptr) {
    return store_lane(lane, column.target->ids[row_given(store_of(column.target), value, symbols)]);
  }
  if (!value.is_number() && !value.is_flag()) return false;
  if (column.type == TUMULT_U64 && store_digits<std::uint64_t>(lane, value.text())) return true;
  if (column.type == TUMULT_I64 && store_digits<std::int64_t>(lane, value.text())) return true;
  return store_number(column.type, value.number(), lane);
}

template <class T, class Allowed>
std::optional<std::size_t> first_not(std::string_view bytes, Allowed allowed) {
  const std::size_t count = bytes.size() / sizeof(T);
  const auto bad = [&](std::size_t index) { return !allowed(load_lane<T>(bytes.data() + index * sizeof(T))); };
  // Almost always there is none, and a loop with no exit is vectorised. Stretches keep a search that ends early short.
  constexpr std::size_t stretch = 256;
  for (std::size_t first = 0; first < count; first += stretch) {
    unsigned any = 0;
    for (std::size_t index = first; index < std::min(first + stretch, count); ++index) any |= bad(index) ? 1U : 0U;
    if (any == 0) continue;
    while (!bad(first)) ++first;
    return first;
  }
  return {};
}

}  // namespace

bool store_number(std::uint32_t type, double number, char* lane) {
  return visit_type(type == TUMULT_ID ? std::uint32_t{TUMULT_U64} : type, [&]<class T>(T) {
    if constexpr (std::is_floating_point_v<T>) {
      return std::abs(number) <= std::numeric_limits<T>::max() && store_lane(lane, static_cast<T>(number));
    } else if constexpr (std::is_integral_v<T>) {
      return number == std::floor(number) && number >= static_cast<double>(std::numeric_limits<T>::min()) &&
             number < std::ldexp(1.0, std::numeric_limits<T>::digits) && store_lane(lane, static_cast<T>(number));
    } else {
      return false;
    }
  });
}

double load_number(std::uint32_t type, const char* lane) {
  return visit_type(type, [lane]<class T>(T) { return static_cast<double>(load_lane<T>(lane)); });
}

void parse_cell(const ColumnStore& column, Value value, Store& store, std::string& bytes) {
  const std::size_t start = bytes.size();
  bytes += column.initial;
  // A point may leave out its height.
  const bool flat_point = column.type == TUMULT_F32 && column.lanes == 3 && value.size() == 2;
  if (column.lanes > 1 && !(value.is_list() && (value.size() == column.lanes || flat_point))) {
    throw Error(join(column.full_name(), " needs a list of ", std::to_string(column.lanes), " for each row"));
  }
  const std::size_t lane_bytes = column.row_bytes() / column.lanes;
  for (std::size_t lane = 0; lane < (column.lanes > 1 ? value.size() : 1); ++lane) {
    const Value item = column.lanes > 1 ? value.at(lane) : value;
    const std::size_t stored = flat_point && lane == store.height_lane ? lane + 1 : lane;
    if (!parse_lane(column, item, store.symbols, bytes.data() + start + stored * lane_bytes)) {
      throw Error(join(column.full_name(), " holds ", type_names[column.type], ", so it cannot take ",
                       backquoted(Json().value(item).text())));
    }
  }
}

void print_cell(const ColumnStore& column, Row row, const Symbols& symbols, Json& out) {
  const auto print_lanes = [&] {
    visit_type(column.type, [&]<class T>(T) {
      for (std::uint32_t lane = 0; lane < column.lanes; ++lane) {
        const T value = load_lane<T>(column.cell(row) + lane * sizeof(T));
        if constexpr (std::is_same_v<T, Symbol>) {
          out.value(symbols.text(value));
        } else {
          out.value(value);
        }
      }
    });
  };
  if (column.lanes == 1) return print_lanes();
  out.array(print_lanes);
}

std::vector<std::string_view> texts_in(const ColumnStore* column, const Symbols& symbols) {
  std::vector<std::string_view> texts;
  std::uint64_t last = 0;
  for (Row row = 0; column != nullptr && row < column->table->rows; ++row) {
    const std::uint64_t cell = column->words()[row];
    if (cell != 0 && std::exchange(last, cell) != cell) texts.emplace_back(symbols.text(Symbol{cell}));
  }
  return texts;
}

Row row_given(TableStore& table, Value id, const Symbols& symbols) {
  // A name may be all digits, and then YAML takes it for a number; but no id is that small.
  const bool named = id.is_text() || id.number() < 0x1p32;
  if (const Row row = named ? table.row_named(symbol(id.text())) : no_row; row != no_row) return row;
  // The monitor shows a row that has no name by its slot, as "#3".
  if (id.is_text() && id.text().starts_with('#')) {
    const std::string_view digits = id.text().substr(1);
    std::uint32_t slot = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), slot);
    if (digits == std::to_string(slot) && slot < table.slots && table.row_of_slot[slot] != no_row)
      return table.row_of_slot[slot];
    throw Error(join(backquoted(table.name), " has no row ", backquoted(id.text())));
  }
  if (id.is_text() && table.names() != nullptr) {
    throw Error(unknown_name(join("name in ", backquoted(table.name)), id.text(), texts_in(table.names(), symbols)));
  }
  std::array<char, sizeof(tumult_id)> lane{};
  const bool whole = id.is_number() && store_number(TUMULT_ID, id.number(), lane.data());
  const Row row = whole ? tumult_row_of(&table, load_lane<tumult_id>(lane.data())) : no_row;
  if (row == no_row)
    throw Error(join(backquoted(table.name), " has no row with the id ", backquoted(Json().value(id).text())));
  return row;
}

std::optional<std::size_t> first_bad_lane(const ColumnStore& column, std::string_view bytes) {
  if (column.choices.empty()) return first_bad_lane(column.type, bytes);
  return first_not<Symbol>(bytes, [&column](Symbol name) { return column.allows(name); });
}

std::optional<std::size_t> first_bad_lane(std::uint32_t type, std::string_view bytes) {
  if (type == TUMULT_BOOL) return first_not<std::uint8_t>(bytes, [](std::uint8_t byte) { return byte <= 1; });
  if (type == TUMULT_F32) return first_not<float>(bytes, [](float number) { return !std::isnan(number); });
  if (type == TUMULT_F64) return first_not<double>(bytes, [](double number) { return !std::isnan(number); });
  return {};
}

void note_host_wrote(const TableStore& table, Row first, Row count) {
  if (table.host_wrote == nullptr) return;
  std::fill_n(table.host_wrote->cell(first), count, 1);
  ++table.host_wrote->changes;
}

void require_open(const ColumnStore& column) {
  if ((column.flags & TUMULT_GUARDED) == 0) return;
  throw Error(join(column.full_name(), " is kept by its plugin; use that plugin's commands to change it"));
}

void require_open(const TableStore& table) {
  if ((table.flags & TUMULT_GLOBAL) != 0)
    throw Error(join(backquoted(table.name), " is a global: it has exactly one row"));
  if ((table.flags & TUMULT_GUARDED) == 0) return;
  throw Error(join("the rows of ", backquoted(table.name), " are kept by its plugin; use that plugin's commands"));
}

}  // namespace tumult::kernel

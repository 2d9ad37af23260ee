// Typed handles to tables and columns. A handle is one pointer and lasts as long as its world; a span or a reference
// taken from it lasts until rows are next spawned in or removed from its table.
#pragma once

#include <array>
#include <span>
#include <tumult/basics.hpp>

namespace tumult {

/// The column type that stores a T. A std::array is that many lanes.
template <class T>
inline constexpr std::uint32_t type_of = TUMULT_ANY_TYPE;
// clang-format off
template <> inline constexpr std::uint32_t type_of<bool> = TUMULT_BOOL;
template <> inline constexpr std::uint32_t type_of<std::uint8_t> = TUMULT_U8;
template <> inline constexpr std::uint32_t type_of<std::uint16_t> = TUMULT_U16;
template <> inline constexpr std::uint32_t type_of<std::uint32_t> = TUMULT_U32;
template <> inline constexpr std::uint32_t type_of<std::uint64_t> = TUMULT_U64;
template <> inline constexpr std::uint32_t type_of<std::int32_t> = TUMULT_I32;
template <> inline constexpr std::uint32_t type_of<std::int64_t> = TUMULT_I64;
template <> inline constexpr std::uint32_t type_of<float> = TUMULT_F32;
template <> inline constexpr std::uint32_t type_of<double> = TUMULT_F64;
template <> inline constexpr std::uint32_t type_of<Symbol> = TUMULT_SYMBOL;
template <> inline constexpr std::uint32_t type_of<Id> = TUMULT_ID;
// clang-format on
template <class T, std::size_t N>
inline constexpr std::uint32_t type_of<std::array<T, N>> = type_of<T>;

template <class T>
inline constexpr std::uint32_t lanes_of = 1;
template <class T, std::size_t N>
inline constexpr std::uint32_t lanes_of<std::array<T, N>> = N;

using Vec2 = std::array<float, 2>;
using Vec3 = std::array<float, 3>;

/// The names that content and `describe` use, indexed by type.
inline constexpr std::array<std::string_view, TUMULT_ID + 1> type_names{"any", "bool", "u8",  "u16", "u32",    "u64",
                                                                        "i32", "i64",  "f32", "f64", "symbol", "id"};

/// Calls `visit(T{})` with the T that a column type stores.
template <class Visit>
decltype(auto) visit_type(std::uint32_t type, Visit&& visit) {
  switch (type) {
    case TUMULT_BOOL: return visit(bool{});
    case TUMULT_U8: return visit(std::uint8_t{});
    case TUMULT_U16: return visit(std::uint16_t{});
    case TUMULT_U32: return visit(std::uint32_t{});
    case TUMULT_U64: return visit(std::uint64_t{});
    case TUMULT_I32: return visit(std::int32_t{});
    case TUMULT_I64: return visit(std::int64_t{});
    case TUMULT_F32: return visit(float{});
    case TUMULT_F64: return visit(double{});
    case TUMULT_SYMBOL: return visit(Symbol{});
    default: return visit(Id{});
  }
}

/// The bytes of one row's cell.
inline std::size_t cell_bytes(std::uint32_t type, std::uint32_t lanes = 1) {
  return lanes * visit_type(type, [](auto sample) { return sizeof(sample); });
}

class Table {
 public:
  Table() = default;
  explicit Table(const tumult_table* table) : table_(table) {}

  explicit operator bool() const { return table_ != nullptr; }
  bool operator==(const Table&) const = default;
  std::string_view name() const { return table_->name; }
  Row rows() const { return table_->rows; }
  Id id(Row row) const { return Id{table_->ids[row]}; }
  std::span<const Id> ids() const { return {reinterpret_cast<const Id*>(table_->ids), table_->rows}; }
  /// The row that an id names, or `no_row` if it is gone.
  Row row(Id id) const { return tumult_row_of(table_, static_cast<tumult_id>(id)); }
  /// Grows whenever rows are added, removed or loaded. For caches only.
  std::uint64_t changes() const { return table_->changes; }

  std::span<const tumult_column* const> columns() const { return {table_->columns, table_->column_count}; }
  /// The column of that name, or null. It declares no access.
  const tumult_column* find(std::string_view name) const {
    for (const tumult_column* column : columns()) {
      if (name == column->name) return column;
    }
    return nullptr;
  }

  const tumult_table* raw() const { return table_; }

 private:
  const tumult_table* table_ = nullptr;
};

[[noreturn]] inline void throw_undeclared(const char* access, const tumult_column* column) {
  throw Error(join("undeclared ", access, " of ", column->table->name, ".", column->name));
}

/// A column to read. In a hot loop take `all()` once, and index that.
template <class T>
class Read {
  static_assert(type_of<T> != TUMULT_ANY_TYPE, "a column cannot hold this type");

 public:
  Read() = default;
  explicit Read(const tumult_column* column) : column_(column) {}

  explicit operator bool() const { return column_ != nullptr; }
  Table table() const { return Table(column_->table); }
  /// Grows after anything that may have written the column. For caches only.
  std::uint64_t changes() const { return column_->changes; }
  const tumult_column* raw() const { return column_; }

  std::span<const T> all() const { return {cells(), column_->table->rows * width()}; }
  const T& operator[](Row row) const { return cells()[row]; }
  /// A global's only row.
  const T& operator*() const { return *cells(); }
  /// One row of a column whose number of lanes comes from content.
  std::span<const T> lanes(Row row) const { return {cells() + row * width(), width()}; }

 protected:
  std::size_t width() const { return column_->lanes / lanes_of<T>; }

 private:
  const T* cells() const {
    if (column_->readable == nullptr) throw_undeclared("read", column_);
    return static_cast<const T*>(column_->readable);
  }

  const tumult_column* column_ = nullptr;
};

/// A column to write. Code that has declared only reading uses it through `read()`.
template <class T>
class Write : public Read<T> {
 public:
  using Read<T>::Read;

  Read<T> read() const { return *this; }
  std::span<T> all() const { return {cells(), this->raw()->table->rows * this->width()}; }
  T& operator[](Row row) const { return cells()[row]; }
  T& operator*() const { return *cells(); }
  std::span<T> lanes(Row row) const { return {cells() + row * this->width(), this->width()}; }

 private:
  T* cells() const {
    if (this->raw()->writable == nullptr) throw_undeclared("write", this->raw());
    return static_cast<T*>(this->raw()->writable);
  }
};

}  // namespace tumult

// See values.hpp.
#include "values.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace tables {
namespace {

using tumult::Id;
using tumult::join;
using tumult::Row;
using tumult::Symbol;
using tumult::Value;

template <class T>
void append_cell(std::string& bytes, T cell) {
  bytes.append(reinterpret_cast<const char*>(&cell), sizeof(cell));
}

/// Appends a number as one lane of that type, if it fits exactly.
bool append_number(std::string& bytes, std::uint32_t type, double number) {
  return tumult::visit_type(type, [&]<class T>(T) {
    if constexpr (std::is_arithmetic_v<T>) {
      using Limits = std::numeric_limits<T>;
      if (!(number >= static_cast<double>(Limits::lowest()) && number <= static_cast<double>(Limits::max())))
        return false;
      if (Limits::is_integer && (number != std::floor(number) || std::abs(number) >= 0x1p53)) return false;
      append_cell(bytes, static_cast<T>(number));
    }
    return true;
  });
}

bool is_literal(Value value) { return value.is_number() || value.is_flag(); }

}  // namespace

Id find_named(tumult::Read<Symbol> names, Symbol name, Directory* directory) {
  const auto cells = names.all();
  if (directory != nullptr) {
    const auto [entry, fresh] = directory->try_emplace(names.raw());
    for (Row row = 0; fresh && row < cells.size(); ++row) entry->second.emplace(cells[row], names.table().id(row));
    if (const auto known = entry->second.find(name); known != entry->second.end()) return known->second;
  }
  const auto found = std::find(cells.begin(), cells.end(), name);
  return found != cells.end() ? names.table().id(found - cells.begin()) : Id::none;
}

tumult::Read<Symbol> names_of(const tumult::Setup& setup, const tumult_table* table) {
  const tumult_column* const names = table != nullptr ? tumult::Table(table).find("name") : nullptr;
  if (names == nullptr || names->type != TUMULT_SYMBOL || names->lanes != 1) return {};
  setup.uses(names, TUMULT_READ);
  return tumult::Read<Symbol>(names);
}

std::optional<std::string> formula_in(Value value) {
  if (!value.text().starts_with('=')) return {};
  return std::string(value.text().substr(1));
}

Setter::Setter(const tumult::Setup& setup, const tumult_column* column, Value value, const tumult::Vocabulary& names,
               bool in_place)
    : column_(column) {
  if (in_place) setup.uses(column, TUMULT_WRITE);
  if (value.is_list() &&
      (value.size() > column->lanes || value.size() < std::min(column->lanes, 2U) || column->lanes == 1)) {
    setup.error(value.place(), join(column->name, " takes ", std::to_string(column->lanes),
                                    column->lanes == 1 ? " value, not a list" : " values"));
  } else if (!read_fixed(setup, value)) {
    compile(setup, value, names, in_place);
  }
}

bool Setter::read_fixed(const tumult::Setup& setup, Value value) {
  if (formula_in(value) || value.is_map()) return false;
  const std::size_t size = cell_bytes(column_->type, column_->lanes);
  if (!value || (column_->type == TUMULT_ID && value.text() == "none")) {
    bytes_.assign(size, '\0');
    return true;
  }
  if (column_->type == TUMULT_ID) {
    row_name_ = value;
    if (column_->lanes == 1) row_names_ = names_of(setup, column_->target);
    if (!row_names_) setup.error(value.place(), join(column_->name, " cannot be set by name; write =EXPRESSION"));
    return true;
  }
  const std::size_t given = value.is_list() ? value.size() : column_->lanes;
  for (std::size_t lane = 0; lane < given; ++lane) {
    const Value item = value.is_list() ? value.at(lane) : value;
    if (column_->type == TUMULT_SYMBOL) {
      append_cell(bytes_, setup.intern(item.text()));
    } else if (!is_literal(item)) {
      bytes_.clear();
      return false;
    } else if (!append_number(bytes_, column_->type, item.number())) {
      setup.error(item.place(), join(item.text(), " does not fit ", column_->name, ", whose type is ",
                                     tumult::type_names[column_->type]));
    }
  }
  bytes_.resize(size, '\0');
  return true;
}

void Setter::compile(const tumult::Setup& setup, Value value, const tumult::Vocabulary& names, bool in_place) {
  std::string text = formula_in(value).value_or(std::string(value.text()));
  if (value.is_list()) {
    for (std::size_t lane = 0; lane < column_->lanes; ++lane) {
      const Value item = value.at(lane);
      text.append(lane == 0 ? "vec(" : ", ").append(formula_in(item).value_or(item ? std::string(item.text()) : "0"));
    }
    text += ')';
  }
  const tumult::Source written(text, value.place());
  const Value source = value.is_map() ? value : Value(written);
  const tumult::Expressions expressions(setup);
  if (in_place) {
    program_ = expressions.store(source, names, column_);
    return;
  }
  program_ = expressions.compile(source, names, column_->lanes > 1 ? std::uint32_t{TUMULT_ANY_TYPE} : column_->type);
  if (!program_) return;
  const tumult_program& result = *program_.raw();
  const bool elsewhere = result.target != nullptr && column_->target != nullptr && result.target != column_->target;
  if (result.lanes != column_->lanes || elsewhere)
    setup.error(value.place(), join("this does not fit ", column_->name));
}

template <class Use>
void Setter::with_cell(Directory* directory, Use&& use) const {
  if (!row_names_) return use(bytes_.data(), bytes_.size());
  const Id id = find_named(row_names_, tumult::symbol(row_name_.text()), directory);
  if (id == Id::none) {
    throw tumult::Error(row_name_.place(), join(row_names_.table().name(), " has no row named ", row_name_.text(),
                                                "; for an expression, write =", row_name_.text()));
  }
  use(&id, sizeof(id));
}

void Setter::apply(const tumult::Call& call, const tumult::Batch& rows, Directory* directory) const {
  if (program_) return program_.run(call, rows);
  if (rows.size() == 0) return;
  if (column_->writable == nullptr) tumult::throw_undeclared("write", column_);
  with_cell(directory, [&](const void* cell, std::size_t size) {
    auto* const cells = static_cast<std::byte*>(column_->writable);
    for (Row index = 0; index < rows.size(); ++index) std::memcpy(cells + rows[index] * size, cell, size);
  });
}

void Setter::evaluate(const tumult::Call& call, const tumult::Batch& rows, std::byte* cells) const {
  if (program_) {
    return tumult::visit_type(column_->type,
                              [&]<class T>(T) { program_.evaluate(call, rows, reinterpret_cast<T*>(cells)); });
  }
  with_cell(nullptr, [&](const void* cell, std::size_t size) {
    for (Row index = 0; index < rows.size(); ++index) std::memcpy(cells + index * size, cell, size);
  });
}

const tumult_column* settable_column(const tumult::Setup& setup, tumult::Table table, Value entry) {
  const tumult_column* const column = table.find(entry.key());
  if (column == nullptr) {
    std::vector<std::string> known;
    for (const tumult_column* each : table.columns()) known.emplace_back(each->name);
    setup.unknown(entry.key_place(), "column", entry.key(), known);
  } else if ((column->flags & TUMULT_GUARDED) != 0) {
    setup.error(entry.key_place(),
                join(table.name(), ".", column->name, " is kept by a plugin, and content may only read it"));
    return nullptr;
  }
  return column;
}

tumult_input index_input() { return tumult::row_input<std::uint32_t>("index"); }

const std::uint32_t* indexes(std::vector<std::uint32_t>& cells, std::uint32_t count) {
  while (cells.size() < count) cells.push_back(cells.size());
  return cells.data();
}

}  // namespace tables

// A value that content gives for a column, as in a starting row or under `set`. docs/tables.md says how it is written.
#pragma once

#include <algorithm>
#include <cstring>
#include <optional>
#include <tumult/index.hpp>
#include <tumult/unstable/effects.hpp>
#include <tumult/unstable/name_sets.hpp>
#include <tumult/vectors.hpp>

namespace tumult {

/// The unit of a column whose type is `duration`. Content must give its values with a unit of their own.
inline constexpr std::string_view duration_unit = "a duration's seconds";

/// A table's column of symbols of that name, or false. It declares no access.
inline Read<Symbol> symbol_column(Table table, std::string_view name) {
  const tumult_column* const column = table ? table.find(name) : nullptr;
  return Read<Symbol>(column != nullptr && column->type == TUMULT_SYMBOL && column->lanes == 1 ? column : nullptr);
}

/// The expression in a text that begins with "=", or nothing.
inline std::optional<std::string> formula_in(Value value) {
  if (!value.text().starts_with('=')) return {};
  return std::string(value.text().substr(1));
}

/// As `expect_stored`, for a text that content gives as a cell's value.
inline void expect_given(const Setup& setup, const tumult_column* column, Value text) {
  if (text.text().empty()) return;
  if (column->names != nullptr) return setup.expect_name(needed_in(column->names), text.text(), text.place());
  expect_stored(setup, column, text.text(), text.place());
}

/// One column's value. It is a fixed cell, a row's name or a program, since most need no program.
class Setter {
 public:
  /// With `in_place` the vocabulary's rows are the column's own, for `apply`; without, it is for `evaluate`.
  Setter(const Setup& setup, const tumult_column* column, Value value, const Vocabulary& names, bool in_place);

  const tumult_column* column() const { return column_; }
  bool fixed() const { return !cell_.empty(); }
  bool computed() const { return static_cast<bool>(program_); }
  bool random() const { return program_ && program_.random(); }
  /// Whether its expression has this name in it, if only as a part of another.
  bool mentions(std::string_view name) const;
  /// Makes an expression that always has the same value a fixed cell.
  void fold_constant(const Setup& setup, Vocabulary names);
  /// While starting: tells the kernel that rows with this name in the column `kind` are made with this value.
  void add_template(const Call& call, Read<Symbol> kind, Symbol name) const {
    Id named = Id::none;
    call.kernel().add_template(call.scope(), kind.raw(), static_cast<tumult_symbol>(name), column_, cell(named));
  }

  /// While starting: reports a row's name that no row has, with the nearest.
  bool finds_its_row(const Call& call) const;
  /// Says whether it went without a fault.
  bool apply(const Call& call, const Batch& rows) const;
  /// Writes a cell for each row of the batch to `cells`, and adds to `faulted` the indexes of those that have none.
  void evaluate(const Call& call, const Batch& rows, std::byte* cells, std::vector<Row>& faulted) const;

 private:
  /// Whether a value needs no expression to work it out.
  static bool is_plain(Value value, const tumult_column* column) {
    bool plain = value.is_list() || value.is_number() || value.is_flag() ||
                 (column->type == TUMULT_SYMBOL && !value.is_map() && !formula_in(value));
    for (const Value lane : value) plain = plain && is_plain(lane, column);
    return plain;
  }

  /// Its value, or null if that takes a program or names a row that is not there. It may lie in `named`.
  const void* cell(Id& named) const;
  void read_row_name(const Setup& setup, const Vocabulary& names);
  void compile(const Setup& setup, const Vocabulary& names, bool in_place);
  /// As `cell`, with a fault for each row of the batch if the row that it names is not there.
  const void* cell_for(const Call& call, const Batch& rows, Id& named) const;

  const tumult_column* column_;
  Table rows_;  ///< The table of its batches, if they have one.
  Value value_;
  std::size_t size_;
  std::string cell_;
  Index<Symbol> row_names_;
  Program program_;
  /// The columns that it reads which, as a trait does, start outside their range and get their values later.
  std::vector<Read<float>> drawn_later_;
};

inline Setter::Setter(const Setup& setup, const tumult_column* column, Value value, const Vocabulary& names,
                      bool in_place)
    : column_(column), rows_(names.table), value_(value), size_(cell_bytes(column->type, column->lanes)) {
  if (in_place) setup.uses(column, TUMULT_WRITE);
  if (!value || (column->type == TUMULT_ID && value.text() == "none")) {
    cell_.resize(size_);
  } else if (column->type == TUMULT_ID && !formula_in(value)) {
    read_row_name(setup, names);
  } else if (!is_plain(value, column)) {
    compile(setup, keyed_by(setup, value, names), in_place);
  } else {
    if (column->unit != nullptr && column->unit == duration_unit && value.number() != 0)
      setup.check(value, {column->name, "duration"});
    // One value serves every lane.
    const std::vector<tumult_value> lanes(column->lanes, *value.raw());
    const tumult_value list{TUMULT_LIST, column->lanes, lanes.data(), "", "", 0, value.place(), value.key_place()};
    cell_.resize(size_);
    setup.parse_cell(column, value.is_list() || column->lanes == 1 ? value : Value(&list), cell_.data());
    if (column->type != TUMULT_SYMBOL) return;
    expect_given(setup, column, value);
    for (const Value lane : value) expect_given(setup, column, lane);
  }
}

inline void Setter::read_row_name(const Setup& setup, const Vocabulary& known) {
  if (std::ranges::any_of(known.inputs, [this](const tumult_input& input) { return value_.text() == input.name; })) {
    setup.warn(value_.place(), join("this looks for a row named ", backquoted(value_.text()),
                                    "; for the value of that name, write =", value_.text()));
  }
  const Read<Symbol> names = symbol_column(Table(column_->target), "name");
  if (!names || column_->lanes > 1 || value_.text().empty()) {
    return setup.error(value_.place(), join(backquoted(column_->name), " cannot be set by name; write =EXPRESSION"));
  }
  row_names_ = Index<Symbol>(setup, names);
  setup.expect_name(needed_in(column_->target->name), value_.text(), value_.place());
}

inline void Setter::compile(const Setup& setup, const Vocabulary& names, bool in_place) {
  std::string text = formula_in(value_).value_or(std::string(value_.text()));
  if (value_.is_list()) {
    if (column_->lanes == 1 || (value_.size() != column_->lanes && (value_.size() != 2 || column_->lanes != 3))) {
      return setup.error(value_.place(), join(backquoted(column_->name), " takes ", std::to_string(column_->lanes),
                                              column_->lanes == 1 ? " value, not a list" : " values"));
    }
    for (std::size_t lane = 0; lane < column_->lanes; ++lane) {
      const std::size_t height = value_.size() < column_->lanes ? Axes(setup).up : column_->lanes;
      const Value item = lane == height ? Value() : value_.at(lane > height ? lane - 1 : lane);
      text.append(lane == 0 ? "vec(" : ", ").append(formula_in(item).value_or(item ? std::string(item.text()) : "0"));
    }
    text += ')';
  }
  const Source written(text, value_.place());
  const Value source = value_.is_map() ? value_ : Value(written);
  if (in_place) {
    program_ = Expressions(setup).store(source, names, column_);
    if (!program_) return;
    for (const tumult_column* read : program_.reads()) {
      const bool has_range = read->table == column_->table && read->type == TUMULT_F32 && read->low < read->high;
      if (has_range && read->lanes == 1 && *static_cast<const float*>(read->initial) < read->low)
        drawn_later_.emplace_back(read);
    }
    return;
  }
  program_ =
      Expressions(setup).compile(source, names, column_->lanes > 1 ? std::uint32_t{TUMULT_ANY_TYPE} : column_->type);
  if (!program_) return;
  const tumult_program& result = *program_.raw();
  const bool elsewhere = result.target != nullptr && column_->target != nullptr && result.target != column_->target;
  if (result.lanes != column_->lanes || elsewhere) {
    setup.error(value_.place(), join("this does not fit ", backquoted(column_->name)));
  }
}

inline bool Setter::mentions(std::string_view name) const {
  bool found = value_.text().find(name) != std::string_view::npos;
  for (const Value lane : value_) found = found || lane.text().find(name) != std::string_view::npos;
  return found && program_;
}

inline void Setter::fold_constant(const Setup& setup, Vocabulary names) {
  if (!program_ || column_->lanes > 1 || (column_->type != TUMULT_F32 && column_->type != TUMULT_F64)) return;
  names.flags |= TUMULT_COMPILE_PRIVATE | TUMULT_COMPILE_QUIET;
  const std::string text = formula_in(value_).value_or(std::string(value_.text()));
  const Program value = Expressions(setup).number(Source(text, value_.place()), names);
  if (!value || !value.constant()) return;
  const tumult_value number{TUMULT_NUMBER, 0, nullptr, "", "", value.constant_number(), value_.place(), value_.place()};
  cell_.resize(size_);
  setup.parse_cell(column_, Value(&number), cell_.data());
  program_ = {};
}

inline const void* Setter::cell(Id& named) const {
  if (!row_names_) return fixed() ? cell_.data() : nullptr;
  const Row row = row_names_.find(symbol(value_.text()));
  if (row == no_row) return nullptr;
  named = row_names_.table().id(row);
  return &named;
}

inline const void* Setter::cell_for(const Call& call, const Batch& rows, Id& named) const {
  if (const void* const value = cell(named)) return value;
  const std::string text = join(backquoted(row_names_.table().name()), " has no row named ", backquoted(value_.text()),
                                "; for an expression, write =", value_.text());
  for (Row index = 0; index < rows.size(); ++index) {
    call.fault(value_.place(), rows_, rows_ ? rows_.id(rows[index]) : Id::none, text);
  }
  return nullptr;
}

inline bool Setter::finds_its_row(const Call& call) const {
  return !row_names_ ||
         call.row_given(row_names_.table(), Source(std::string(value_.text()), value_.place())) != no_row;
}

inline bool Setter::apply(const Call& call, const Batch& rows) const {
  if (rows.size() == 0) return true;
  for (const Read<float> drawn : drawn_later_) {
    for (Row index = 0; index < rows.size(); ++index) {
      if (drawn[rows[index]] != *static_cast<const float*>(drawn.raw()->initial)) continue;
      call.fault(value_.place(), rows_, rows_.id(rows[index]),
                 join(backquoted(drawn.raw()->name),
                      " is not drawn until the row has been made: give it a value above this one, "
                      "such as `random(0.3, 0.7)`, or read it in a rule"));
      return false;
    }
  }
  if (program_) {
    program_.run(call, rows);
    return program_.faults(call).empty();
  }
  if (column_->writable == nullptr) throw_undeclared("write", column_);
  Id named = Id::none;
  const void* const value = cell_for(call, rows, named);
  if (value == nullptr) return false;
  require(call.kernel().touch(call.raw(), column_, rows.raw()->list, rows.raw()->begin, rows.size()));
  auto* const cells = static_cast<std::byte*>(column_->writable);
  for (Row index = 0; index < rows.size(); ++index) std::memcpy(cells + rows[index] * size_, value, size_);
  return true;
}

inline void Setter::evaluate(const Call& call, const Batch& rows, std::byte* cells, std::vector<Row>& faulted) const {
  if (program_) {
    visit_type(column_->type, [&]<class T>(T) { program_.evaluate(call, rows, reinterpret_cast<T*>(cells)); });
    for (const tumult_fault& fault : program_.faults(call)) faulted.push_back(fault.index);
    return;
  }
  Id named = Id::none;
  const void* const value = cell_for(call, rows, named);
  for (Row index = 0; index < rows.size(); ++index) {
    if (value != nullptr) {
      std::memcpy(cells + index * size_, value, size_);
    } else {
      faulted.push_back(index);
    }
  }
}

}  // namespace tumult

// What names and paths mean, and the access that they need.
#include <algorithm>

#include "cells.hpp"
#include "compiler.hpp"

namespace expressions {
namespace {

using tumult::join;
using tumult::Table;

bool is_global(const tumult_table* table) { return table != nullptr && (table->flags & TUMULT_GLOBAL) != 0; }

const tumult_column* find_column(const tumult_table* table, std::string_view name) {
  return table != nullptr ? Table(table).find(name) : nullptr;
}

void list_columns(const tumult_table* table, std::vector<std::string>& names) {
  if (table == nullptr) return;
  for (const tumult_column* column : Table(table).columns()) names.emplace_back(column->name);
}

const tumult_column* require_column(const tumult_table* table, std::string_view name) {
  if (const tumult_column* column = find_column(table, name)) return column;
  Fault fault{join(table->name, ".", name), "column"};
  list_columns(table, fault.known);
  for (std::string& known : fault.known) known = join(table->name, ".", known);
  throw Fault(std::move(fault));
}

void add_once(std::vector<const tumult_column*>& columns, const tumult_column* column) {
  if (std::find(columns.begin(), columns.end(), column) == columns.end()) columns.push_back(column);
}

Term constant_of(const tumult_binding& binding) {
  const Kind kind = kind_of(binding.type);
  if (kind == Kind::number) return scalar(kind, number_constant(binding.number));
  return scalar(kind, kind == Kind::flag ? flag_constant(binding.number != 0) : word_constant(binding.symbol));
}

bool is_suffix(const Node& node) { return node.form == Form::member || node.form == Form::index; }

}  // namespace

void Job::reads_column(const tumult_column* column, bool afar) {
  if (!has(TUMULT_COMPILE_PRIVATE)) setup.uses(column, TUMULT_READ);
  notes_read(column, afar);
}

void Job::notes_read(const tumult_column* column, bool afar) {
  add_once(reads, column);
  if (afar) add_once(program.read_afar, column);
}

void Job::writes_column(const tumult_column* column, bool afar) {
  if (!has(TUMULT_COMPILE_PRIVATE)) setup.uses(column, TUMULT_WRITE);
  add_once(program.written, column);
  if (afar) program.flags |= TUMULT_PROGRAM_SERIAL;
}

void Job::reads_rows(const tumult_table* table) const {
  if (!has(TUMULT_COMPILE_PRIVATE)) setup.rows_of(table->name);
}

std::vector<std::string> Job::table_names() const {
  std::vector<std::string> names;
  while (const tumult_table* table = setup.kernel().table_at(setup.scope(), names.size()))
    names.emplace_back(table->name);
  return names;
}

const tumult_input* Compiler::find_input(std::string_view name) const {
  for (const tumult_input& described : std::span(job_.vocabulary.inputs, job_.vocabulary.input_count)) {
    if (name == described.name) return &described;
  }
  return nullptr;
}

std::optional<Meaning> Compiler::find_own(std::string_view name) {
  if (code_.table == nullptr) return {};
  if (const tumult_column* column = find_column(code_.table, name)) return Meaning{.column = column};
  if (name == "it" || (name == "self" && outer_ == nullptr)) return Meaning{self()};
  return {};
}

std::optional<Meaning> Compiler::find_given(std::string_view name) {
  if (const auto local = locals_.find(name); local != locals_.end()) return local->second;
  if (const tumult_input* described = find_input(name)) return Meaning{input(*described)};
  const tumult_vocabulary& names = job_.vocabulary;
  tumult_binding binding{};
  if (names.resolve == nullptr || names.resolve(names.self, std::string(name).c_str(), &binding) == 0) return {};
  if (binding.column == nullptr) return Meaning{constant_of(binding)};
  Meaning meaning{.column = binding.column, .granted = true};
  if (binding.column->table == code_.table || is_global(binding.column->table)) return meaning;
  const tumult_input* subject = find_input("self");
  if (subject == nullptr || subject->target != binding.column->table) {
    throw Fault{join(quoted(name), " is a column of ", binding.column->table->name, ", which has no row here")};
  }
  meaning.through = input(*subject).only();
  return meaning;
}

/// Where the caller gives `self`, that row's columns stand behind the current row's.
std::optional<Meaning> Compiler::find_variable(std::string_view name) {
  if (auto given = find_given(name)) return given;
  if (auto own = find_own(name)) return own;
  const tumult_input* subject = find_input("self");
  const tumult_column* column = subject != nullptr ? find_column(subject->target, name) : nullptr;
  if (column == nullptr) return {};
  return Meaning{.column = column, .through = input(*subject).only()};
}

bool Compiler::is_variable(std::string_view name) const {
  if (find_column(code_.table, name) != nullptr) return true;
  return outer_ != nullptr ? outer_->is_variable(name) : locals_.contains(name) || find_input(name) != nullptr;
}

std::optional<Term> Compiler::find_builtin(std::string_view name) {
  if (name == "true" || name == "false") return scalar(Kind::flag, flag_constant(name == "true"));
  if (name == "none") return scalar(Kind::id, word_constant(0));
  if (name == "dt") return scalar(Kind::number, number_constant(job_.setup.dt()));
  if (name != "tick" && name != "time") return foreign(name, {});
  const Operand tick = build_.add({.run = tick_step, .uniform = true}, Cell::f64);
  if (name == "tick") return scalar(Kind::number, tick);
  const Operand length = number_constant(static_cast<double>(job_.setup.scope()->clock->tick_microseconds));
  const Operand microseconds = build_.arithmetic(Operation::multiply, tick, length);
  return scalar(Kind::number, build_.arithmetic(Operation::divide, microseconds, number_constant(1e6)));
}

void Compiler::refuse_name(std::string_view name) const {
  Fault fault{std::string(name), "name", {"time", "tick", "dt", "true", "false", "none"}};
  list_columns(code_.table, fault.known);
  for (const auto& local : locals_) fault.known.push_back(local.first);
  for (const tumult_input& described : std::span(job_.vocabulary.inputs, job_.vocabulary.input_count)) {
    fault.known.emplace_back(described.name);
  }
  for (const std::string& table_name : job_.table_names()) {
    fault.known.push_back(table_name);
    const tumult_table* const table = job_.setup.find_table(table_name).raw();
    if (is_global(table) && find_column(table, name) != nullptr) {
      throw Fault{join("unknown name ", quoted(name), "; did you mean \"", table->name, ".", name, "\"?")};
    }
  }
  throw Fault(std::move(fault));
}

bool Compiler::is_inner_path(const Node& node) const {
  if (node.form == Form::name) return node.text == "it" || find_column(code_.table, node.text) != nullptr;
  if (node.form == Form::member) return is_inner_path(node.parts[0]);
  if (node.form == Form::index) return is_inner_path(node.parts[0]) || is_inner_path(node.parts[1]);
  return node.form != Form::number && node.form != Form::text;
}

Meaning Compiler::locate(const Node& node) {
  if (node.form != Form::name && !is_suffix(node)) return {expression(node)};
  if (outer_ != nullptr && !is_inner_path(node)) {
    // A function with no brackets concerns the row being looked at.
    if (node.form == Form::name && !outer_->is_variable(node.text)) {
      if (const auto result = foreign(node.text, {})) return {*result};
    }
    try {
      const Meaning outside = outer_->locate(node);
      return outside.table != nullptr ? outside : Meaning{capture(outer_->load(outside))};
    } catch (Fault& fault) {
      if (fault.what != nullptr) list_columns(code_.table, fault.known);
      throw;
    }
  }
  if (node.form == Form::name) {
    if (const auto variable = outer_ != nullptr ? find_own(node.text) : find_variable(node.text)) return *variable;
    if (const Table table = job_.setup.find_table(node.text)) return {.table = table.raw()};
    if (const auto builtin = find_builtin(node.text)) return {*builtin};
    refuse_name(node.text);
  }
  const Meaning object = locate(node.parts[0]);
  if (node.form == Form::member) return member(object, node.parts[1].text, node);
  const Term index = expression(node.parts[1]);
  if (object.table != nullptr) return {row_named(object.table, coerce(index, Kind::text, nullptr, node).only(), node)};
  if (index.kind != Kind::number || !index.only().constant()) {
    throw Fault{join("the lane in ", quoted(node.text), " must be a constant number")};
  }
  return lane(object, index.only().value.f64, node);
}

Meaning Compiler::member(const Meaning& object, std::string_view name, const Node& node) {
  if (is_global(object.table)) return {.column = require_column(object.table, name)};
  if (object.table != nullptr) {
    if (find_column(object.table, name) != nullptr) {
      throw Fault{join(quoted(node.text), " does not say which row; try sum(", object.table->name, ", ", name, ")")};
    }
    const Term id = row_named(object.table, word_constant(static_cast<Word>(job_.setup.intern(name))), node);
    job_.named_rows.push_back({find_column(object.table, "name"), std::string(name), job_.place});
    return {id};
  }
  const bool lanes = (object.column != nullptr && !object.lane ? object.column->lanes : object.value.width) > 1;
  const std::size_t letter = name.size() == 1 ? std::string_view("xyzw").find(name[0]) : std::string_view::npos;
  if (lanes && letter != std::string_view::npos) return lane(object, static_cast<double>(letter), node);
  const Term id = load(object);
  if (id.target == nullptr || id.width > 1) {
    const char* const lack = id.kind == Kind::id ? " that points into no particular table" : "";
    throw Fault{join(quoted(node.text), " asks for ", quoted(name), " of ", describe(id), lack)};
  }
  const bool own = self_ && self_->slot == id.only().slot;
  return {.column = require_column(id.target, name), .through = own ? std::nullopt : std::optional(id.only())};
}

Meaning Compiler::lane(Meaning object, double lane, const Node& node) {
  const bool whole_column = object.column != nullptr && !object.lane;
  const std::uint32_t width = whole_column ? object.column->lanes : load(object).width;
  if (!(lane >= 0 && lane < width) || lane != std::floor(lane)) {
    throw Fault{join("there is no lane ", quoted(node.text), ": there are ", std::to_string(width))};
  }
  if (whole_column) {
    object.lane = static_cast<std::uint32_t>(lane);
    return object;
  }
  const Term whole = load(object);
  return {scalar(whole.kind, whole.lanes[static_cast<std::size_t>(lane)], whole.target)};
}

Term Compiler::load(const Meaning& meaning) {
  if (meaning.table != nullptr) throw Fault{join(quoted(meaning.table->name), " is a table, not a value")};
  const tumult_column* const column = meaning.column;
  if (column == nullptr) return meaning.value;
  Term term{kind_of(column->type), {}, meaning.lane ? 1 : column->lanes, column->target};
  if (term.width > most_lanes) throw Fault{join(column->name, " has too many lanes for a vector; choose one with []")};
  const bool own = !meaning.through && column->table == code_.table;
  job_.reads_column(column, !own || outer_ != nullptr);
  for (std::uint32_t index = 0; index < term.width; ++index) {
    const std::uint32_t lane = meaning.lane.value_or(index);
    const Operand id = meaning.through.value_or(Operand{});
    const Step fetch{.run = fetch_step(column->type, !meaning.through),
                     .a = id,
                     .uniform = id.uniform,
                     .column = column,
                     .lane = lane};
    term.lanes[index] = own ? build_.load(column, lane) : build_.add(fetch, cell_of(column->type));
  }
  return term;
}

Term Compiler::input(const tumult_input& described) {
  Term term{kind_of(described.type), {}, std::clamp(described.lanes, 1U, most_lanes), described.target};
  for (std::uint32_t lane = 0; lane < term.width; ++lane) {
    term.lanes[lane] = build_.add({.run = input_step(described.type),
                                   .a = word_constant(term.width),
                                   .uniform = described.per_row == 0,
                                   .lane = lane,
                                   .detail = static_cast<Word>(&described - job_.vocabulary.inputs)},
                                  cell_of(described.type));
  }
  return term;
}

Term Compiler::capture(Term outer_value) {
  constexpr std::array<std::uint32_t, 4> types{TUMULT_BOOL, TUMULT_F32, TUMULT_F64, TUMULT_ID};
  for (Operand& value : std::span(outer_value.lanes).first(outer_value.width)) {
    if (value.constant()) continue;
    const Operand inside = build_.add({.run = input_step(types[static_cast<std::size_t>(value.cell)]),
                                       .a = word_constant(1),
                                       .uniform = true,
                                       .detail = aggregate_->captures.size()},
                                      value.cell);
    aggregate_->captures.push_back(value);
    value.slot = inside.slot;
    value.uniform = true;
  }
  return outer_value;
}

Term Compiler::self() {
  if (!self_) {
    job_.reads_rows(code_.table);
    self_ = build_.add({.run = self_step}, Cell::word);
  }
  return scalar(Kind::id, *self_, code_.table);
}

Operand Compiler::name_of(const Term& id, const Node& node) {
  const Term name = load(member({id}, "name", node));
  if (name.kind != Kind::text) throw Fault{join(id.target->name, ".name is not a text")};
  return name.only();
}

}  // namespace expressions

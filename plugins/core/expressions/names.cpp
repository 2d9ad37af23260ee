// What names and paths mean, and the access that they need.
#include <algorithm>
#include <utility>

#include "cells.hpp"
#include "compiler.hpp"

namespace tumult::expressions {
namespace {

bool is_global(const tumult_table* table) { return table != nullptr && (table->flags & TUMULT_GLOBAL) != 0; }

const tumult_column* find_column(const tumult_table* table, std::string_view name) {
  return table != nullptr ? Table(table).find(name) : nullptr;
}

void list_columns(const tumult_table* table, std::vector<std::string>& names) {
  if (table == nullptr) return;
  for (const tumult_column* column : Table(table).columns()) {
    if ((column->flags & TUMULT_PRIVATE) == 0) names.emplace_back(column->name);
  }
}

const tumult_column* require_column(const tumult_table* table, std::string_view name) {
  if (const tumult_column* column = find_column(table, name)) return column;
  CompileError fault{join(table->name, ".", name), "column"};
  list_columns(table, fault.known);
  for (std::string& known : fault.known) known = join(table->name, ".", known);
  throw CompileError(std::move(fault));
}

Term constant_of(const tumult_binding& binding) {
  const ValueKind kind = kind_of(binding.type);
  if (kind == ValueKind::number) return scalar(kind, number_constant(binding.number));
  return kind == ValueKind::flag ? scalar(kind, flag_constant(binding.number != 0)) : text_constant(binding.symbol);
}

bool is_suffix(const SyntaxNode& node) { return node.form == Form::member || node.form == Form::index; }

}  // namespace

const tumult_input* Compiler::find_input(std::string_view name) const {
  for (const tumult_input& described : compilation_.inputs()) {
    if (name == described.name) return &described;
  }
  return nullptr;
}

std::optional<Reference> Compiler::find_own(std::string_view name) {
  if (code_.table == nullptr) return {};
  if (name == row_name_) return Reference{self()};
  if (const tumult_column* column = find_column(code_.table, name)) return Reference{.column = column};
  if (name == "it" || (name == "self" && outer_ == nullptr)) return Reference{self()};
  return {};
}

std::optional<Reference> Compiler::find_given(std::string_view name) {
  if (const auto local = locals_.find(name); local != locals_.end()) return local->second;
  if (const tumult_input* described = find_input(name)) return Reference{input(*described)};
  const tumult_vocabulary& names = compilation_.vocabulary;
  tumult_binding binding{};
  if (names.resolve == nullptr || names.resolve(names.self, std::string(name).c_str(), &binding) == 0) return {};
  if (binding.column == nullptr) return Reference{constant_of(binding)};
  Reference reference{.column = binding.column, .granted = true};
  if (binding.column->table == code_.table || is_global(binding.column->table)) return reference;
  const tumult_input* subject = find_input("self");
  if (subject == nullptr || subject->target != binding.column->table) {
    throw CompileError{
        join(backquoted(name), " is a column of ", backquoted(binding.column->table->name), ", which has no row here")};
  }
  reference.through = input(*subject).only();
  return reference;
}

/// Where the caller gives `self`, that row's columns stand behind the current row's.
std::optional<Reference> Compiler::find_variable(std::string_view name) {
  if (auto given = find_given(name)) return given;
  if (auto own = find_own(name)) return own;
  const tumult_input* subject = find_input("self");
  const tumult_column* column = subject != nullptr ? find_column(subject->target, name) : nullptr;
  if (column == nullptr) return {};
  const Operand through = input(*subject).only();
  return Reference{.column = column, .through = through};
}

bool Compiler::is_variable(std::string_view name) const {
  if (name == row_name_ || find_column(code_.table, name) != nullptr) return true;
  return outer_ != nullptr ? outer_->is_variable(name) : locals_.contains(name) || find_input(name) != nullptr;
}

std::optional<Term> Compiler::find_builtin(std::string_view name) {
  if (name == "true" || name == "false") return scalar(ValueKind::flag, flag_constant(name == "true"));
  if (name == "none") return scalar(ValueKind::id, word_constant(0));
  if (name == "dt") return scalar(ValueKind::number, number_constant(compilation_.setup.dt()));
  if (name != "tick" && name != "time") return plugin_call(name, {});
  const Operand tick = build_.add({.run = tick_step, .uniform = true}, CellType::f64);
  if (name == "tick") return Term{.lanes = {tick}, .domain = {.unit = "ticks", .whole = true}};
  const Operand length = number_constant(static_cast<double>(compilation_.setup.scope()->clock->tick_microseconds));
  const Operand microseconds = build_.arithmetic(Operation::multiply, tick, length);
  return scalar(ValueKind::number, build_.arithmetic(Operation::divide, microseconds, number_constant(1e6)));
}

void Compiler::refuse_name(std::string_view name) const {
  CompileError fault{std::string(name), "name", {"time", "tick", "dt", "true", "false", "none"}};
  list_columns(code_.table, fault.known);
  for (const auto& local : locals_) fault.known.push_back(local.first);
  for (const tumult_input& described : compilation_.inputs()) {
    fault.known.emplace_back(described.name);
  }
  for (const Provider<tumult_function>& function : compilation_.functions) {
    if (function.functions->parameter_count == 0) fault.known.emplace_back(function.name);
  }
  for (const std::string& table_name : compilation_.table_names()) {
    fault.known.push_back(table_name);
    const tumult_table* const table = compilation_.setup.find_table(table_name).raw();
    if (is_global(table) && find_column(table, name) != nullptr) {
      throw CompileError{join("unknown name ", backquoted(name), "; did you mean `", table->name, ".", name, "`?")};
    }
  }
  throw CompileError(std::move(fault));
}

bool Compiler::is_inner_path(const SyntaxNode& node) const {
  if (node.form == Form::name)
    return node.text == "it" || node.text == row_name_ || find_column(code_.table, node.text) != nullptr;
  if (node.form == Form::member) return is_inner_path(node.parts[0]);
  if (node.form == Form::index)
    return std::any_of(node.parts.begin(), node.parts.end(),
                       [this](const SyntaxNode& part) { return is_inner_path(part); });
  return node.form != Form::number && node.form != Form::text;
}

/// Inside two aggregates `it` is the inner one's row, but its author may have meant the outer one's.
void Compiler::check_which_row(const SyntaxNode& path) {
  if (outer_ == nullptr || outer_->outer_ == nullptr || !outer_->row_name_.empty()) return;
  const tumult_table* const other = outer_->code_.table;
  const bool fits_both = path.form == Form::member
                             ? path.parts[0].text == "it" && find_column(other, path.parts[1].text) != nullptr
                             : path.text == "it" && other == code_.table;
  if (!fits_both || std::exchange(aggregate_->ambiguous, true)) return;
  compilation_.warn(join(excerpt(path.text),
                         " stands inside two aggregates, and means the inner one's row; say which you mean by naming "
                         "the outer one's, as in `count(",
                         other->name, " as each, ...)`"));
}

Reference Compiler::locate(const SyntaxNode& node, bool to_set) {
  if (node.form != Form::name && !is_suffix(node)) return {expression(node)};
  if (outer_ != nullptr && !is_inner_path(node)) {
    // A function with no brackets concerns the row being looked at.
    if (node.form == Form::name && !outer_->is_variable(node.text)) {
      if (const auto result = plugin_call(node.text, {})) return {*result};
    }
    try {
      const Reference outside = outer_->locate(node);
      return outside.table != nullptr ? outside : Reference{capture(outer_->load(outside))};
    } catch (CompileError& fault) {
      list_columns(code_.table, fault.known);
      if (!row_name_.empty()) fault.known.emplace_back(row_name_);
      throw;
    }
  }
  check_which_row(node);
  if (node.form == Form::name) {
    if (const auto variable = outer_ != nullptr ? find_own(node.text) : find_variable(node.text)) return *variable;
    if (const Table table = compilation_.setup.find_table(node.text)) return {.table = table.raw()};
    if (const auto builtin = find_builtin(node.text)) return {*builtin};
    refuse_name(node.text);
  }
  const Reference object = locate(node.parts[0], to_set);
  if (node.form == Form::member) return member(object, node.parts[1].text, node);
  if (node.parts.size() == 3) return pair(object, node, to_set);
  if (to_set && object.table != nullptr) require_row_named(compilation_, node.parts[1], object.table);
  const Term index = expression(node.parts[1]);
  if (object.table != nullptr)
    return {coerce(coerce(index, ValueKind::text, nullptr, node), ValueKind::id, object.table, node)};
  if (index.kind != ValueKind::number || !index.only().constant()) {
    throw CompileError{join("the lane in ", excerpt(node.text), " must be a constant number")};
  }
  return lane(object, index.only().value.f64, node);
}

Reference Compiler::member(const Reference& object, std::string_view name, const SyntaxNode& node) {
  if (is_global(object.table)) return {.column = require_column(object.table, name)};
  if (object.table != nullptr) {
    if (find_column(object.table, name) != nullptr) {
      throw CompileError{
          join(excerpt(node.text), " does not say which row; try `sum(", object.table->name, ", ", name, ")`")};
    }
    compilation_.named_rows.push_back(
        {object.table, compilation_.index_by_name(object.table, node), std::string(name), compilation_.place});
    return {row_named(object.table, word_constant(static_cast<Word>(compilation_.setup.intern(name))), node)};
  }
  const bool lanes = (object.column != nullptr && !object.lane ? object.column->lanes : object.value.width) > 1;
  const std::size_t letter = name.size() == 1 ? std::string_view("xyzw").find(name[0]) : std::string_view::npos;
  if (lanes && letter != std::string_view::npos) return lane(object, static_cast<double>(letter), node);
  const Term id = load(object);
  if (id.target == nullptr || id.width > 1) {
    const char* const lack = id.kind == ValueKind::id ? " that points into no particular table" : "";
    throw CompileError{join(excerpt(node.text), " asks for ", backquoted(name), " of ", describe(id), lack)};
  }
  const bool own = self_ && self_->slot == id.only().slot;
  return {.column = require_column(id.target, name),
          .through = own ? std::nullopt : std::optional(id.only()),
          .pair = object.column == nullptr ? object.pair : std::nullopt};
}

Reference Compiler::lane(Reference object, double lane, const SyntaxNode& node) {
  const bool whole_column = object.column != nullptr && !object.lane;
  const std::uint32_t width = whole_column ? object.column->lanes : load(object).width;
  if (!(lane >= 0 && lane < width) || lane != std::floor(lane)) {
    throw CompileError{join("there is no lane ", excerpt(node.text), ": there are ", std::to_string(width))};
  }
  if (whole_column) {
    object.lane = static_cast<std::uint32_t>(lane);
    return object;
  }
  const Term whole = load(object);
  return {scalar(whole.kind, whole.lanes[static_cast<std::size_t>(lane)], whole.target)};
}

Term Compiler::load(const Reference& reference) {
  if (reference.table != nullptr)
    throw CompileError{join(backquoted(reference.table->name), " is a table, not a value")};
  const tumult_column* const column = reference.column;
  if (reference.set_in) build_.inherit_faults(*reference.set_in);
  if (column == nullptr) return reference.value;
  Term term{kind_of(column->type), {}, reference.lane ? 1 : column->lanes, column->target, domain_of(column)};
  if (term.width > most_lanes)
    throw CompileError{join(backquoted(column->name), " has too many lanes for a vector; choose one with []")};
  check_clock(compilation_, column);
  const bool own = !reference.through && column->table == code_.table;
  compilation_.reads_column(column, !own || outer_ != nullptr);
  for (std::uint32_t index = 0; index < term.width; ++index) {
    const std::uint32_t lane = reference.lane.value_or(index);
    const Operand id = reference.through.value_or(Operand{});
    const Step fetch{.run = fetch_step(column->type, !reference.through),
                     .a = id,
                     .uniform = id.uniform,
                     .column = column,
                     .lane = lane,
                     .detail = reference.pair ? Word{1} : Word{0},
                     .role = StepRole::pure};
    term.lanes[index] = own ? build_.load(column, lane) : build_.add(fetch, cell_of(column->type));
  }
  return term;
}

Term Compiler::input(const tumult_input& described) {
  Term term{kind_of(described.type), {}, std::clamp(described.lanes, 1U, most_lanes), described.target};
  const std::size_t index = &described - compilation_.vocabulary.inputs;
  const char* const* const sets = compilation_.vocabulary.input_names;
  if (sets != nullptr && sets[index] != nullptr) term.domain.names = sets[index];
  for (std::uint32_t lane = 0; lane < term.width; ++lane) {
    term.lanes[lane] = build_.add({.run = input_step(described.type),
                                   .a = word_constant(term.width),
                                   .uniform = described.per_row == 0,
                                   .lane = lane,
                                   .detail = index,
                                   .role = StepRole::pure},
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
                                       .detail = aggregate_->captures.size(),
                                       .role = StepRole::pure},
                                      value.cell);
    aggregate_->captures.push_back(value);
    value.slot = inside.slot;
    value.uniform = true;
  }
  return outer_value;
}

Term Compiler::self() {
  if (!self_) {
    compilation_.reads_rows(code_.table);
    self_ = build_.add({.run = self_step, .role = StepRole::pure}, CellType::word);
  }
  return scalar(ValueKind::id, *self_, code_.table);
}

Term Compiler::row_named(const tumult_table* table, const Operand& name, const SyntaxNode& node) {
  const Step step{.run = row_named_step,
                  .a = name,
                  .uniform = name.uniform,
                  .extra = std::make_shared<const tumult_index*>(compilation_.index_by_name(table, node)),
                  .table = table};
  return scalar(ValueKind::id, build_.add(step, CellType::word), table);
}

Operand Compiler::name_of(const Term& id, const SyntaxNode& node) {
  const Term name = load(member({id}, "name", node));
  if (name.kind != ValueKind::text) throw CompileError{join("`", id.target->name, ".name` is not a text")};
  return name.only();
}

}  // namespace tumult::expressions

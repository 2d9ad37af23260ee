// Assignments.
#include <tumult/vectors.hpp>

#include "cells.hpp"
#include "compiler.hpp"

namespace tumult::expressions {

std::optional<Operand> Compiler::store(const Reference& target, const Term& value, const SyntaxNode& node,
                                       Update update) {
  const tumult_column* const column = target.column;
  if ((column->flags & TUMULT_GUARDED) != 0 && !target.granted) {
    throw CompileError{
        join("`", column->table->name, ".", column->name, "` is kept by a plugin, and content may only read it")};
  }
  const std::uint32_t width = target.lane ? 1 : column->lanes;
  if (value.width > width)
    throw CompileError{join(excerpt(node.text), " puts ", describe(value), " in ", backquoted(column->name))};
  const bool own = !target.through && column->table == code_.table;
  const tumult_column* const exact = update == Update::add ? compilation_.exact_sum(column) : nullptr;
  compilation_.writes_column(column, !own);
  if (exact != nullptr) compilation_.writes_column(exact, !own);
  // Every lane is checked before any is stored, so that a fault leaves the whole cell alone.
  std::vector<Step> stores;
  const Term wide = beside(value, width);
  const std::size_t added_lane = wide.width != value.width ? Axes(compilation_.setup).up : most_lanes;
  for (std::uint32_t index = 0; index < width; ++index) {
    if (value.width > 1 && (index >= wide.width || index == added_lane) && update != Update::set) continue;
    const ValueKind kind = kind_of(column->type);
    Operand cell = coerce(value.width == 1 ? value : scalar(value.kind, lane_of(wide, index), value.target), kind,
                          column->target, node)
                       .only();
    if (kind == ValueKind::number)
      cell = build_.checked(build_.convert(cell, own && exact == nullptr ? cell_of(column->type) : CellType::f64));
    if (update == Update::divide) build_.check_divisor(cell);
    Step step{.run = exact != nullptr ? add_to_own_step(cell) : store_step(column->type),
              .a = cell,
              .column = column,
              .exact = exact,
              .lane = target.lane.value_or(index)};
    if (!own) {
      step.run = update_step(column->type, !target.through);
      step.a = build_.copy(target.through.value_or(Operand{}));
      step.b = build_.copy(cell);
      step.detail = static_cast<Word>(update);
    }
    stores.push_back(step);
  }
  const Operand spawned = target.pair ? obtain_pair(*target.pair) : Operand{};
  const bool gives_sum = own && exact != nullptr;
  Operand sum;
  for (Step& step : stores) {
    if (target.pair) step.a = spawned;
    sum = build_.add(step, CellType::f32, gives_sum ? 1 : 0);
    sum.unchecked = gives_sum;
    sum = build_.checked(sum);
  }
  return gives_sum && width == 1 ? std::optional(sum) : std::nullopt;
}

Term Compiler::statement(const SyntaxNode& node) {
  build_.next_statement();
  sums_.clear();
  return node.form == Form::assignment ? assignment(node) : checked(expression(node));
}

Term Compiler::assignment(const SyntaxNode& node) {
  const SyntaxNode& name = node.parts[0];
  const std::string_view sign = node.parts[1].text;
  const bool compound = sign != "=" && sign != ":=";
  const bool chained = node.parts[2].form == Form::assignment;
  const bool sums = !compound && !chained && find_sums(node.parts[2], name.text);
  Term value = chained ? assignment(node.parts[2]) : expression(node.parts[2]);
  sums_.clear();
  const auto keep_local = [&] {
    for (Operand& lane : value.lanes) lane = build_.copy(lane);
    locals_[std::string(name.text)] = {.value = checked(value), .set_in = build_.statement()};
    return value;
  };

  if (sign == ":=" && name.form == Form::name && !find_variable(name.text)) {
    const tumult_vocabulary& names = compilation_.vocabulary;
    const std::uint32_t type = value.width > 1 ? std::uint32_t{TUMULT_F32} : type_of(value.kind);
    const std::string text(name.text);
    const tumult_column* created =
        names.create != nullptr ? names.create(names.self, text.c_str(), type, value.width, value.target) : nullptr;
    if (created == nullptr) return keep_local();
    locals_[text] = {.column = created, .granted = true};
  }

  const Reference target = locate(name);
  const bool local = name.form == Form::name && locals_.contains(name.text);
  if (target.column == nullptr && !local)
    throw CompileError{join(excerpt(name.text), " is not something that can be set")};
  if (target.column != nullptr) check_store(compilation_, target.column, sign, {value, node.parts[2]});
  const bool any_row = target.column != nullptr && (target.through || target.column->table != code_.table);
  if (sums && any_row && (compilation_.vocabulary.flags & TUMULT_COMPILE_MANY_ROWS) != 0) {
    compilation_.warn(join("of the rows that share ", excerpt(name.text),
                           ", only the last one's part is kept; to count each, write `+=` or `-=`"));
  }
  if (compound && any_row && target.column->type == TUMULT_SYMBOL &&
      (compilation_.vocabulary.flags & TUMULT_COMPILE_MANY_ROWS) != 0) {
    compilation_.warn(join("of the rows that share ", excerpt(name.text),
                           ", only the last one's text is added; to add each, give the rule `in_turn: true`"));
  }
  const bool adds =
      (sign == "+=" || sign == "-=") && target.column != nullptr && compilation_.exact_sum(target.column) != nullptr;
  // Many rows may share another row's cell, so each applies its own part in turn.
  if (adds || (compound && any_row && kind_of(target.column->type) == ValueKind::number)) {
    const Update update = sign == "*=" ? Update::multiply : sign == "/=" ? Update::divide : Update::add;
    const Term zero = scalar(ValueKind::number, number_constant(0));
    const auto sum = store(target, sign == "-=" ? arithmetic("-", zero, value, node) : value, node, update);
    build_.forget_loads();
    return sum ? scalar(ValueKind::number, *sum) : load(target);
  }
  if (compound) value = arithmetic(sign.substr(0, 1), load(target), value, node);
  if (target.column == nullptr) return keep_local();
  // The store checks it, at the column's precision.
  store(target, value, node);
  if (const auto exact = sums ? exact_sum_of(target) : std::nullopt) store(*exact, value, node);
  for (Operand& lane : value.lanes) lane.unchecked = false;
  return value;
}

}  // namespace tumult::expressions

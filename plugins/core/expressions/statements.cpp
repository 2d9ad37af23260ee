// Assignments.
#include <tumult/vectors.hpp>

#include "cells.hpp"
#include "compiler.hpp"

namespace tumult::expressions {
namespace {

Update update_of(std::string_view sign) {
  if (sign == "+=" || sign == "-=") return Update::add;
  if (sign == "*=") return Update::multiply;
  return sign == "/=" ? Update::divide : Update::set;
}

/// What stands in for the lanes that a short vector lacks, so that an update leaves those of its target alone.
double unchanging(Update update) { return update == Update::multiply || update == Update::divide ? 1 : 0; }

}  // namespace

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
  const Term wide = beside(value, width, unchanging(update));
  for (std::uint32_t index = 0; index < width; ++index) {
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
  replaced_.clear();
  Term value = node.form == Form::assignment ? assignment(node) : checked(expression(node));
  for (const auto& [name, old] : replaced_) keep_where_skipped(locals_[name], old);
  return value;
}

void Compiler::keep_where_skipped(Reference& local, const Reference& old) {
  Term& value = local.value;
  if (value.kind != old.value.kind || value.width != old.value.width || value.target != old.value.target) return;
  const std::uint32_t set_in = local.set_in.value_or(0);
  // This is a statement of its own, which is skipped where there was no old value either.
  build_.next_statement();
  local.set_in = build_.statement();
  const auto lanes = std::span(value.lanes).first(value.width);
  const bool uniform = std::ranges::all_of(lanes, &Operand::uniform);
  const Operand skipped = build_.add({.run = skipped_step, .uniform = uniform, .detail = set_in}, CellType::flag);
  const Term kept = build_.where(skipped, true, [&] { return load(old); });
  for (std::uint32_t index = 0; index < value.width; ++index) {
    Operand& lane = lanes[index];
    const Operand either = build_.select(skipped, build_.convert(kept.lanes[index], lane.cell), lane);
    lane = {.slot = either.slot, .cell = lane.cell, .uniform = either.uniform, .weak = lane.weak};
  }
}

Term Compiler::assignment(const SyntaxNode& node) {
  const SyntaxNode& name = node.parts[0];
  const std::string_view sign = node.parts[1].text;
  const Update update = update_of(sign);
  const bool compound = update != Update::set;
  const bool chained = node.parts[2].form == Form::assignment;
  const bool sums = !compound && !chained && find_sums(node.parts[2], name.text);
  Term value = chained ? assignment(node.parts[2]) : expression(node.parts[2]);
  sums_.clear();
  const auto keep_local = [&] {
    for (Operand& lane : value.lanes) lane = build_.copy(lane);
    const Reference made{.value = checked(value), .set_in = build_.statement()};
    const auto [local, is_new] = locals_.try_emplace(std::string(name.text), made);
    if (!is_new && build_.may_fault()) replaced_.try_emplace(local->first, local->second);
    local->second = made;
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

  const Reference target = locate(name, true);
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
      update == Update::add && target.column != nullptr && compilation_.exact_sum(target.column) != nullptr;
  // Many rows may share another row's cell, so each applies its own part in turn.
  if (adds || (compound && any_row && kind_of(target.column->type) == ValueKind::number)) {
    const Term zero = scalar(ValueKind::number, number_constant(0));
    const auto sum = store(target, sign == "-=" ? arithmetic("-", zero, value, node) : value, node, update);
    build_.forget_loads();
    return sum ? scalar(ValueKind::number, *sum) : load(target);
  }
  if (compound) {
    const Term old = load(target);
    value = arithmetic(sign.substr(0, 1), old, beside(value, old.width, unchanging(update)), node);
  }
  if (target.column == nullptr) return keep_local();
  // The store checks it, at the column's precision.
  store(target, value, node);
  if (const auto exact = sums ? exact_sum_of(target) : std::nullopt) store(*exact, value, node);
  for (Operand& lane : value.lanes) lane.unchecked = false;
  return value;
}

}  // namespace tumult::expressions

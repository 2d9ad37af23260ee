// See compilation.hpp.
#include "compilation.hpp"

#include <algorithm>
#include <utility>

namespace tumult::expressions {
namespace {

template <class T>
void add_once(std::vector<const T*>& all, const T* one) {
  if (std::find(all.begin(), all.end(), one) == all.end()) all.push_back(one);
}

}  // namespace

const tumult_column* ExactSums::of(const tumult_column* column) {
  const tumult_column*& exact = defined_[column];
  if (exact == nullptr) {
    exact = setup_.column(Table(column->table), join("exact_", column->name), TUMULT_F64, column->lanes,
                          join("What ", backquoted(column->name), " is the rounding of"), {.flags = TUMULT_PRIVATE});
    all_.insert(exact);
  }
  return exact;
}

std::vector<std::string> Compilation::table_names() const {
  std::vector<std::string> names;
  for (std::uint32_t index = 0; const tumult_table* table = setup.kernel().table_at(setup.scope(), index); ++index) {
    if ((table->flags & TUMULT_PRIVATE) == 0) names.emplace_back(table->name);
  }
  return names;
}

double Compilation::dt() const {
  tumult_binding binding{};
  const bool bound = vocabulary.resolve != nullptr && vocabulary.resolve(vocabulary.self, "dt", &binding) != 0;
  return bound && binding.column == nullptr ? binding.number : setup.dt();
}

double Compilation::value_of(const SyntaxNode& number) const {
  if (!number.duration) return number.number;
  const double game_rate = setup.scope()->clock->game_rate;
  const CalendarRate rate = game_rate >= 0 ? CalendarRate(game_rate) : std::nullopt;
  if (on_calendar && rate) return calendar_seconds(*number.duration, rate);
  if (std::string problem = clock_problem(number.text, *number.duration, rate); !problem.empty()) {
    throw CompileError{std::move(problem)};
  }
  return world_seconds(*number.duration, rate);
}

bool counts_calendar_seconds(const SyntaxNode& node) {
  if (node.form == Form::member && (node.text == "calendar.now" || node.text == "calendar.skipped")) return true;
  return std::any_of(node.parts.begin(), node.parts.end(), [](const SyntaxNode& part) {
    return part.form != Form::comparison && counts_calendar_seconds(part);
  });
}

void Compilation::reads_column(const tumult_column* column, bool any_row) {
  if (!has(TUMULT_COMPILE_PRIVATE)) setup.uses(column, any_row ? TUMULT_READ : TUMULT_READ_OWN);
  add_once(reads.columns, column);
  add_once(reads.tables, column->table);
  if (any_row) add_once(program.read_at_any_row, column);
}

void Compilation::writes_column(const tumult_column* column, bool any_row) {
  if (!has(TUMULT_COMPILE_PRIVATE)) setup.uses(column, any_row ? TUMULT_WRITE | TUMULT_READ : TUMULT_WRITE);
  if (!sums.holds(column)) add_once(program.written, column);
  if (any_row) program.flags |= TUMULT_PROGRAM_SERIAL;
}

void Compilation::reads_rows(const tumult_table* table) {
  add_once(reads.tables, table);
  if (!has(TUMULT_COMPILE_PRIVATE)) setup.rows_of(table->name);
}

Reads Compilation::end_aggregate(Reads outside) {
  for (const tumult_column* column : reads.columns) add_once(outside.columns, column);
  for (const tumult_table* table : reads.tables) add_once(outside.tables, table);
  outside.functions = outside.functions || reads.functions;
  outside.game = outside.game || reads.game;
  return std::exchange(reads, std::move(outside));
}

void Compilation::calls(const Provider<tumult_function>& function, bool any_row) {
  program.flags |= TUMULT_PROGRAM_COSTLY;
  reads.functions = true;
  calls_at_any_row = calls_at_any_row || any_row;
  if (has(TUMULT_COMPILE_PRIVATE)) return;
  if (any_row) return setup.inherit_any_row(function.scope);
  setup.inherit(function.scope);
}

const tumult_column* Compilation::exact_sum(const tumult_column* column) {
  const bool lasts = !has(TUMULT_COMPILE_PRIVATE) && (column->table->flags & TUMULT_QUEUE) == 0;
  return lasts && column->type == TUMULT_F32 ? sums.of(column) : nullptr;
}

const tumult_index* Compilation::index_by_name(const tumult_table* table, const SyntaxNode& node) {
  const Table found = setup.find_table(table->name);
  const tumult_column* const names = found ? found.find("name") : nullptr;
  if (names == nullptr || names->type != TUMULT_SYMBOL || names->lanes != 1) {
    throw CompileError{
        join(excerpt(node.text), " names a row of ", backquoted(table->name), ", which has no symbol column `name`")};
  }
  reads_column(names, true);
  return setup.kernel().use_index(setup.scope(), &names, 1);
}

}  // namespace tumult::expressions

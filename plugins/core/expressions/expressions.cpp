// The plugin: the service's functions, and the programs that it has compiled.
#include <algorithm>
#include <functional>
#include <tumult/plugin.hpp>
#include <tumult/unstable/complete_providers.hpp>
#include <unordered_map>

#include "cells.hpp"
#include "chain.hpp"
#include "compiler.hpp"
#include "explain.hpp"
#include "host_functions.hpp"
#include "machine.hpp"
#include "slips.hpp"

namespace tumult::expressions {
namespace {

/// Compiles one statement of several, or the only one, and gives its value.
using CompileStatement = std::function<Term(Compiler&, const SyntaxNode&)>;

void describe_result(const Compilation& compilation, const ColumnTest& test) {
  Compiled& program = compilation.program;
  const Term& result = program.result;
  program.size = sizeof(tumult_program);
  program.type = type_of(result.kind);
  program.lanes = result.width;
  program.target = result.target;
  program.texts = result.literals.data();
  program.text_count = result.literals.size();
  program.writes = program.written.data();
  program.write_count = program.written.size();
  program.read = compilation.reads.columns;
  program.reads = program.read.data();
  program.read_count = program.read.size();
  program.far_reads = program.read_at_any_row.data();
  program.far_read_count = program.read_at_any_row.size();
  if (std::find_first_of(program.written.begin(), program.written.end(), program.read_at_any_row.begin(),
                         program.read_at_any_row.end()) != program.written.end()) {
    program.flags |= TUMULT_PROGRAM_SERIAL;
  }
  program.code.one_block =
      (program.flags & TUMULT_PROGRAM_SERIAL) != 0 || (compilation.calls_at_any_row && !program.written.empty());
  if (!program.written.empty()) return;
  program.test = test;
  if (result.width > 1 || !result.only().constant() || !program.code.steps.empty()) return;
  const Scalar& value = result.only().value;
  program.flags |= TUMULT_PROGRAM_CONSTANT;
  if (result.kind == ValueKind::number) program.number = value.f64;
  if (result.kind == ValueKind::flag) program.number = value.flag;
  if (result.kind == ValueKind::text) program.symbol = value.word;
}

class ExpressionService {
 public:
  explicit ExpressionService(Setup& setup)
      : sums_(setup.part()), workers_(setup.scope()->clock->workers), host_functions_(read_host_functions(setup)) {
    static constexpr tumult_expressions functions{
        sizeof(functions), compile_expression, compile_script, compile_store, release, run, split_rows, faults,
        exact_sum,         explain_row};
    setup.provide(TUMULT_EXPRESSIONS, "expressions", &functions, this);
    setup.on_connect([this](Setup& own) { list_functions(own); }, TUMULT_STAGE_LINK);
    setup.on_start([this](Call& call) { require_named_rows(call); }, TUMULT_STAGE_VERIFY);
    setup.part().query({"expressions.evaluate",
                        "The value of an expression that has no current row",
                        {{"expression", "expression", "Such as `count(agents, alive)`"}}},
                       [this](Call& call, Value params, Json& out) { answer(call, params["expression"], out); });
  }

 private:
  static ExpressionService& from(void* self) { return *static_cast<ExpressionService*>(self); }

  static const tumult_program* compile_expression(void* self, tumult_scope* scope, const tumult_value* source,
                                                  const tumult_vocabulary* names, std::uint32_t type) {
    return from(self).compile(
        scope, Value(source), read_sized(names), false, [type](Compiler& compiler, const SyntaxNode& node) {
          const Term term = compiler.compilation().has(TUMULT_COMPILE_WITHOUT_INPUTS) ? compiler.without_inputs(node)
                                                                                      : compiler.expression(node);
          return compiler.checked(type == TUMULT_ANY_TYPE ? term : compiler.coerce(term, kind_of(type), nullptr, node));
        });
  }

  static const tumult_program* compile_script(void* self, tumult_scope* scope, const tumult_value* source,
                                              const tumult_vocabulary* names) {
    return from(self).compile(scope, Value(source), read_sized(names), true, &Compiler::statement);
  }

  static const tumult_program* compile_store(void* self, tumult_scope* scope, const tumult_value* source,
                                             const tumult_vocabulary* names, const tumult_column* column) {
    return from(self).compile(scope, Value(source), read_sized(names), false,
                              [column](Compiler& compiler, const SyntaxNode& node) {
                                Term term = compiler.expression(node);
                                check_store(compiler.compilation(), column, "=", {term, node});
                                compiler.store({.column = column, .granted = true}, term, node);
                                return term;
                              });
  }

  static void release(void* /*self*/, const tumult_program* program) { delete static_cast<const Compiled*>(program); }

  static tumult_status run(void* self, tumult_call* call, const tumult_program* program, const tumult_batch* batch,
                           std::uint32_t type, void* out) {
    return guard(
        call, [&] { evaluate(from(self).begin_run(call), *static_cast<const Compiled*>(program), *batch, type, out); });
  }

  static tumult_status split_rows(void* self, tumult_call* call, const tumult_program* program,
                                  const tumult_batch* batch, Row* yes, Row* no, Row* yes_count) {
    return guard(call, [&] {
      *yes_count = split(from(self).begin_run(call), *static_cast<const Compiled*>(program), *batch, yes, no);
    });
  }

  /// A run's list stays in its level of the stack, where the runs that it started could not disturb it.
  static std::uint32_t faults(void* self, tumult_call* call, const tumult_fault** faults) {
    const WorkerStack& worker = from(self).workers_[call->worker];
    if (worker.depth == worker.stack.size()) return 0;
    *faults = worker.stack[worker.depth]->run_faults.data();
    return worker.stack[worker.depth]->run_faults.size();
  }

  static const tumult_column* exact_sum(void* self, const tumult_column* column) { return from(self).sums_.of(column); }

  static tumult_status explain_row(void* self, tumult_call* call, const tumult_program* program,
                                   const tumult_batch* batch, const char** text) {
    return guard(call, [&] {
      std::string& kept = from(self).workers_[call->worker].explanation;
      kept = explain(from(self).begin_run(call), *static_cast<const Compiled*>(program), *batch);
      *text = kept.c_str();
    });
  }

  /// Monitors and tests ask the same things after every tick, so recent programs are kept.
  void answer(const Call& call, Value source, Json& out) {
    constexpr std::size_t most_kept = 256;
    if (asked_.size() > most_kept) asked_.clear();
    std::unique_ptr<const Compiled>& program = asked_[std::string(source.text())];
    if (!program) {
      const tumult_vocabulary names{.size = sizeof(names), .flags = TUMULT_COMPILE_PRIVATE};
      program.reset(
          static_cast<const Compiled*>(compile_expression(this, call.scope(), source.raw(), &names, TUMULT_ANY_TYPE)));
    }
    if (!program) return;
    write_value(begin_run(call.raw()), *program, out);
    // The world forgets a command's texts, so a program that needs them as more than symbols cannot be kept.
    if (program->joins_texts || program->type == TUMULT_SYMBOL) program.reset();
  }

  static void check_function(std::string_view name, const tumult_function& function) {
    require_member(function.run != nullptr, "function", name, "run");
    require_list(function.parameters, function.parameter_count, "function", name, "parameters");
    const auto is_allowed = [](std::uint32_t type) {
      return type == TUMULT_F64 || type == TUMULT_BOOL || type == TUMULT_SYMBOL || type == TUMULT_ID ||
             type == TUMULT_F32;
    };
    if (is_allowed(function.result) &&
        std::all_of(function.parameters, function.parameters + function.parameter_count, is_allowed))
      return;
    throw Error(
        join("the function ", backquoted(name), " may take and give only TUMULT_F64, BOOL, SYMBOL, ID and F32"));
  }

  void list_functions(const Setup& setup) {
    if (!functions_.empty()) return;
    auto provided = sized_providers<tumult_function>(setup, TUMULT_FUNCTION, "function");
    for (const Provider<tumult_function>& function : provided) check_function(function.name, *function.functions);
    functions_ = std::move(provided);
    for (HostFunction& declared : host_functions_) declared.join_in(functions_);
    for (const HostFunction& declared : host_functions_) declared.check_spelling(functions_);
  }

  EvaluationContext begin_run(tumult_call* call) {
    WorkerStack& worker = workers_[call->worker];
    if (worker.depth < worker.stack.size()) worker.stack[worker.depth]->run_faults.clear();
    return {call, &worker, ++worker.runs};
  }

  const tumult_program* compile(tumult_scope* scope, Value source, const tumult_vocabulary& names, bool script,
                                const CompileStatement& compile_statement) noexcept {
    const Setup setup(scope);
    auto program = std::make_unique<Compiled>();
    Compilation compilation{setup, names, functions_, sums_, source.place(), *program};
    compilation.take_stream = [&] { return take_stream(compilation, source); };
    const bool stand_in = names.table != nullptr && setup.find_table(names.table->name).raw() != names.table;
    program->code = {std::make_shared<SourceInfo>(SourceInfo{scope, source.place(), excerpt(source.text()),
                                                             stand_in ? names.table : nullptr,
                                                             !compilation.has(TUMULT_COMPILE_MAY_LACK_VALUE)}),
                     names.table};

    bool sound = true;
    const auto attempt = [&](auto&& action) {
      try {
        return action();
      } catch (const CompileError& fault) {
        report(compilation, fault, source.text());
      } catch (const std::exception& error) {
        report(compilation, {error.what()}, source.text());
      }
      sound = false;
    };
    std::vector<SyntaxNode> statements;
    attempt([&] {
      list_functions(setup);
      require_list(names.inputs, names.input_count, "vocabulary of", excerpt(source.text()), "inputs");
      statements = parse_source(source, script);
    });
    Compiler compiler(compilation, program->code);
    for (const SyntaxNode& node : statements) {
      compilation.on_calendar = counts_calendar_seconds(node);
      compilation.converts_clocks = node.text.find("calendar.rate") != std::string_view::npos;
      attempt([&] { program->result = compile_statement(compiler, node); });
    }
    if (!sound) return nullptr;
    check_statements(compilation, statements, script);

    describe_result(compilation,
                    statements.size() == 1 ? compiler.build().test_of(program->result.only()) : ColumnTest{});
    chain_steps(program->code, program->result.lanes, program->named_values);
    if (compilation.has(TUMULT_COMPILE_PRIVATE)) return program.release();
    named_rows_.insert(named_rows_.end(), compilation.named_rows.begin(), compilation.named_rows.end());
    return programs_.emplace_back(std::move(program)).get();
  }

  /// An expression's random numbers depend on where it is in the content, so that editing others leaves them alone.
  /// Its text stands in for a place that is not known. Programs that share a place take its streams in turn.
  Word take_stream(const Compilation& compilation, Value source) {
    const auto path = static_cast<Word>(compilation.setup.path_of(source));
    const Word key = compilation.vocabulary.stream_key;
    const Word place = next_stream(key) ^ (path != 0 || key != 0 ? path : static_cast<Word>(symbol(source.text())));
    return place + (compilation.has(TUMULT_COMPILE_PRIVATE) ? 0 : programs_at_[place]++);
  }

  static std::vector<SyntaxNode> parse_source(Value source, bool script) {
    if (source.is_list() || source.is_map())
      throw CompileError{"expected an expression; if this is one, put it in quotes"};
    if (source.is_flag()) return parse(source.flag() ? "true" : "false");
    std::vector<SyntaxNode> statements = parse(source.text());
    if (!script && statements.size() > 1) throw CompileError{"expected one expression"};
    return statements;
  }

  static void report(const Compilation& compilation, const CompileError& fault, std::string_view source) {
    if (compilation.has(TUMULT_COMPILE_QUIET)) return;
    if (fault.what != nullptr)
      return compilation.setup.unknown(compilation.place, fault.what, fault.message, fault.known);
    const bool quotes = source.empty() || fault.message.find(excerpt(source)) != std::string::npos;
    compilation.setup.error(compilation.place, quotes ? fault.message : join(fault.message, ", in ", excerpt(source)));
  }

  void require_named_rows(const Call& call) {
    for (const NamedRow& named : std::exchange(named_rows_, {})) {
      const auto name = static_cast<Word>(symbol(named.name));
      Row row = no_row;
      call.kernel().find_rows(named.by_name, &name, 1, &row);
      if (row != no_row) continue;
      const auto path = [&](std::string_view row_name) { return join(named.table->name, ".", row_name); };
      const Read<Symbol> names(Table(named.table).find("name"));
      call.unknown(named.place, "starting row", path(named.name), names.all(),
                   [&](Symbol each) { return path(call.text(each)); });
    }
  }

  ExactSums sums_;
  std::vector<WorkerStack> workers_;
  std::deque<HostFunction> host_functions_;
  Functions functions_;
  std::vector<std::unique_ptr<Compiled>> programs_;
  std::unordered_map<Word, Word> programs_at_;
  std::vector<NamedRow> named_rows_;
  std::unordered_map<std::string, std::unique_ptr<const Compiled>> asked_;
};

}  // namespace
}  // namespace tumult::expressions

TUMULT_PLUGIN("expressions", tumult::expressions::ExpressionService, "The language of conditions, formulas and scripts",
              "")

// The plugin: the service's functions, and the programs that it has compiled.
#include <tumult/plugin.hpp>
#include <unordered_map>
#include <unordered_set>

#include "cells.hpp"
#include "compiler.hpp"
#include "machine.hpp"

namespace expressions {
namespace {

using tumult::join;
using tumult::Value;

/// Compiles one statement of several, or the only one, and gives its value.
using CompileStatement = std::function<Term(Compiler&, const Node&)>;

void describe_result(Compiled& program, const Test& test) {
  const Term& result = program.result;
  program.size = sizeof(tumult_program);
  program.type = type_of(result.kind);
  program.lanes = result.width;
  program.target = result.target;
  program.writes = program.written.data();
  program.write_count = program.written.size();
  program.far_reads = program.read_afar.data();
  program.far_read_count = program.read_afar.size();
  if (std::find_first_of(program.written.begin(), program.written.end(), program.read_afar.begin(),
                         program.read_afar.end()) != program.written.end()) {
    program.flags |= TUMULT_PROGRAM_SERIAL;
  }
  program.code.one_block = (program.flags & TUMULT_PROGRAM_SERIAL) != 0;
  if (!program.written.empty()) return;
  program.test = test;
  if (result.width > 1 || !result.only().constant() || !program.code.steps.empty()) return;
  const Scalar& value = result.only().value;
  program.flags |= TUMULT_PROGRAM_CONSTANT;
  if (result.kind == Kind::number) program.number = value.f64;
  if (result.kind == Kind::flag) program.number = value.flag;
  if (result.kind == Kind::text) program.symbol = value.word;
}

class Service {
 public:
  explicit Service(tumult::Setup& setup) : workers_(setup.scope()->clock->workers) {
    static constexpr tumult_expressions functions{
        sizeof(functions), compile_expression, compile_script, compile_store, release, run, split_rows};
    setup.provide(TUMULT_EXPRESSIONS, "expressions", &functions, this);
    setup.on_start([this](tumult::Call&) { require_named_rows(); }, TUMULT_STAGE_VERIFY);
  }

 private:
  static Service& from(void* self) { return *static_cast<Service*>(self); }

  static const tumult_program* compile_expression(void* self, tumult_scope* scope, const tumult_value* source,
                                                  const tumult_vocabulary* names, std::uint32_t type) {
    return from(self).compile(scope, Value(source), *names, false, [type](Compiler& compiler, const Node& node) {
      const Term term = compiler.expression(node);
      return compiler.checked(type == TUMULT_ANY_TYPE ? term : compiler.coerce(term, kind_of(type), nullptr, node));
    });
  }

  static const tumult_program* compile_script(void* self, tumult_scope* scope, const tumult_value* source,
                                              const tumult_vocabulary* names) {
    return from(self).compile(scope, Value(source), *names, true, &Compiler::statement);
  }

  static const tumult_program* compile_store(void* self, tumult_scope* scope, const tumult_value* source,
                                             const tumult_vocabulary* names, const tumult_column* column) {
    return from(self).compile(scope, Value(source), *names, false, [column](Compiler& compiler, const Node& node) {
      const Term term = compiler.expression(node);
      compiler.store({.column = column, .granted = true}, term, node);
      return term;
    });
  }

  static void release(void* /*self*/, const tumult_program* program) { delete static_cast<const Compiled*>(program); }

  static tumult_status run(void* self, tumult_call* call, const tumult_program* program, const tumult_batch* batch,
                           std::uint32_t type, void* out) {
    return tumult::guard(
        call, [&] { evaluate(from(self).errand(call), *static_cast<const Compiled*>(program), *batch, type, out); });
  }

  static tumult_status split_rows(void* self, tumult_call* call, const tumult_program* program,
                                  const tumult_batch* batch, Row* yes, Row* no, Row* yes_count) {
    return tumult::guard(call, [&] {
      *yes_count = split(from(self).errand(call), *static_cast<const Compiled*>(program), *batch, yes, no);
    });
  }

  Errand errand(tumult_call* call) {
    Worker& worker = workers_[call->worker];
    return {call, &worker, ++worker.runs};
  }

  const tumult_program* compile(tumult_scope* scope, Value source, const tumult_vocabulary& names, bool script,
                                const CompileStatement& compile_statement) noexcept {
    const tumult::Setup setup(scope);
    if (functions_.empty()) functions_ = setup.providers<tumult_function>(TUMULT_FUNCTION);
    auto program = std::make_unique<Compiled>();
    Job job{setup, names, functions_, source.place(), *program};
    const bool kept = !job.has(TUMULT_COMPILE_PRIVATE);
    // Two places with the same text must not share their luck.
    const auto text = static_cast<Word>(tumult::symbol(source.text()));
    job.stream = text + (kept ? ++uses_of_text_[text] : 0);
    const std::string place = tumult::where(source.place());
    program->code = {
        std::make_shared<Origin>(Origin{scope, join(place, place.empty() ? "" : ": ", quoted(source.text()))}),
        names.table};

    bool sound = true;
    const auto attempt = [&](auto&& action) {
      try {
        return action();
      } catch (const Fault& fault) {
        report(job, fault, source.text());
      } catch (const std::exception& error) {
        report(job, {error.what()}, source.text());
      }
      sound = false;
    };
    std::vector<Node> statements;
    attempt([&] { statements = parse_source(source, script); });
    Compiler compiler(job, program->code);
    for (const Node& node : statements) attempt([&] { program->result = compile_statement(compiler, node); });
    if (!sound) return nullptr;

    describe_result(*program, statements.size() == 1 ? compiler.build().test_of(program->result.only()) : Test{});
    if (!kept) return program.release();
    named_rows_.insert(named_rows_.end(), job.named_rows.begin(), job.named_rows.end());
    return programs_.emplace_back(std::move(program)).get();
  }

  static std::vector<Node> parse_source(Value source, bool script) {
    if (source.is_list() || source.is_map()) throw Fault{"expected an expression; if this is one, put it in quotes"};
    if (source.is_flag()) return parse(source.flag() ? "true" : "false");
    std::vector<Node> statements = parse(source.text());
    if (!script && statements.size() > 1) throw Fault{"expected one expression"};
    return statements;
  }

  static void report(const Job& job, const Fault& fault, std::string_view source) {
    if (job.has(TUMULT_COMPILE_QUIET)) return;
    if (fault.what != nullptr) return job.setup.unknown(job.place, fault.what, fault.message, fault.known);
    const bool quotes = source.empty() || fault.message.find('"') != std::string::npos;
    job.setup.error(job.place, quotes ? fault.message : join(fault.message, ", in ", quoted(source)));
  }

  void require_named_rows() {
    std::unordered_map<const tumult_column*, std::unordered_set<tumult::Symbol>> present;
    for (const NamedRow& row : std::exchange(named_rows_, {})) {
      const auto cells = tumult::Read<tumult::Symbol>(row.names).all();
      const auto& names = present.try_emplace(row.names, cells.begin(), cells.end()).first->second;
      if (names.contains(tumult::symbol(row.name))) continue;
      const char* const table = row.names->table->name;
      throw tumult::Error(row.place, join(table, " has no row named ", row.name, "; for one that comes later, write ",
                                          table, "['", row.name, "']"));
    }
  }

  std::vector<Worker> workers_;
  Functions functions_;
  std::vector<std::unique_ptr<Compiled>> programs_;
  std::unordered_map<Word, Word> uses_of_text_;
  std::vector<NamedRow> named_rows_;
};

}  // namespace
}  // namespace expressions

TUMULT_PLUGIN("expressions", expressions::Service, "The language of conditions, formulas and scripts", "")

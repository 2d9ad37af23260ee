// Gives a parsed script its meaning and writes its steps. Each method throws a CompileError at what it cannot accept.
// Its parts are names.cpp, operators.cpp, functions.cpp, folds.cpp and statements.cpp.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "aggregate.hpp"
#include "builder.hpp"
#include "compilation.hpp"
#include "slips.hpp"
#include "syntax.hpp"

namespace tumult::expressions {

inline Term scalar(ValueKind kind, const Operand& value, const tumult_table* target = nullptr) {
  return {kind, {value}, 1, target};
}

inline Term text_constant(Word text) {
  return {.kind = ValueKind::text, .lanes = {word_constant(text)}, .literals = {text}};
}

/// A number goes with every lane, and a lane that a shorter vector lacks is zero.
inline Operand lane_of(const Term& term, std::uint32_t lane) {
  if (term.width == 1) return term.only();
  return lane < term.width ? term.lanes[lane] : number_constant(0);
}

/// "a number", "a text" and so on.
std::string describe(const Term& term);

/// What a name, or a path from one, stands for: a table, a column of some row, or else a plain value.
struct Reference {
  Term value{};
  const tumult_table* table = nullptr;
  const tumult_column* column = nullptr;
  std::optional<Operand> through{};  ///< The id of the column's row, unless that is the current one or a global's.
  std::optional<std::uint32_t> lane{};
  bool granted = false;                   ///< The caller supplied the column, so it may be written even if guarded.
  std::optional<Step> pair{};             ///< For a relation's row or a column of one, the step that looks the row up.
  std::optional<std::uint32_t> set_in{};  ///< For a local, the statement that gave it its value.
};

class Compiler {
 public:
  /// With `outer`, it compiles the inside of `aggregate`, whose row may have been given a name.
  Compiler(Compilation& compilation, Code& code, Compiler* outer = nullptr, Aggregate* aggregate = nullptr,
           std::string_view row_name = {})
      : compilation_(compilation),
        code_(code),
        build_(code),
        outer_(outer),
        aggregate_(aggregate),
        row_name_(row_name) {}

  Compilation& compilation() { return compilation_; }
  CodeBuilder& build() { return build_; }

  // operators.cpp
  Term expression(const SyntaxNode& node);
  Operand condition(const SyntaxNode& node) { return truth(expression(node), node); }
  Operand number(const SyntaxNode& node) { return as_number(expression(node), node); }
  /// The term as that kind, or a CompileError.
  Term coerce(const Term& term, ValueKind kind, const tumult_table* target, const SyntaxNode& node);
  Term checked(Term term);
  /// See TUMULT_COMPILE_WITHOUT_INPUTS.
  Term without_inputs(const SyntaxNode& node);
  Term arithmetic(std::string_view sign, const Term& a, const Term& b, const SyntaxNode& node);
  Term select(const Operand& condition, Term then, Term otherwise, const SyntaxNode& node);

  // functions.cpp
  Operand draw();
  /// A vector, or the position of the row that an id names.
  Term vector(const SyntaxNode& node);
  /// A vector that meets a longer one gets `filler` for the lanes that it lacks. Two numbers that meet three lie along
  /// the ground. Any other term is left as it is.
  Term beside(const Term& term, std::uint32_t width, double filler = 0) const;

  // statements.cpp
  Term statement(const SyntaxNode& node);
  /// Gives the new value, if it added to one of the row's own numbers and so has it at hand.
  std::optional<Operand> store(const Reference& target, const Term& value, const SyntaxNode& node,
                               Update update = Update::set);

 private:
  // statements.cpp
  Term assignment(const SyntaxNode& node);
  /// Gives a local its old value again, for the rows where a fault skipped the statement that set it.
  void keep_where_skipped(Reference& local, const Reference& old);

  // relations.cpp
  Reference pair(const Reference& object, const SyntaxNode& node, bool to_set);
  /// The id of a relation's row, which is spawned if need be.
  Operand obtain_pair(Step lookup);

  // sums.cpp
  /// Notes the parts of a statement's value that add to its target, and says whether there are any.
  bool find_sums(const SyntaxNode& value, std::string_view target);
  std::optional<Reference> exact_sum_of(Reference column);
  std::optional<Term> written_sum(const SyntaxNode& node);

  // operators.cpp
  /// Gives the value back, having noted it for explanations.
  Term noted(const SyntaxNode& node, const Term& value);
  Operand truth(const Term& term, const SyntaxNode& node);
  static Operand as_number(const Term& term, const SyntaxNode& node);
  Operand as_text(const Term& term, const SyntaxNode& node);
  Term prefix(const SyntaxNode& node);
  Operand compare(std::string_view sign, Term a, Term b, const SyntaxNode& node);
  Term comparison(const SyntaxNode& node);
  Term logic(const SyntaxNode& node);
  bool has_input_or_call(const SyntaxNode& node) const;
  Term choice(const SyntaxNode& node);

  // names.cpp
  void check_which_row(const SyntaxNode& path);
  /// With `to_set`, the rows that the path names must be able to exist.
  Reference locate(const SyntaxNode& node, bool to_set = false);
  std::optional<Reference> find_variable(std::string_view name);
  std::optional<Reference> find_own(std::string_view name);
  std::optional<Reference> find_given(std::string_view name);
  std::optional<Term> find_builtin(std::string_view name);
  const tumult_input* find_input(std::string_view name) const;
  bool is_variable(std::string_view name) const;
  bool is_inner_path(const SyntaxNode& node) const;
  [[noreturn]] void refuse_name(std::string_view name) const;
  Reference member(const Reference& object, std::string_view name, const SyntaxNode& node);
  Reference lane(Reference object, double lane, const SyntaxNode& node);
  Term load(const Reference& reference);
  Term input(const tumult_input& described);
  Term capture(Term outer_value);
  Term self();
  Term row_named(const tumult_table* table, const Operand& name, const SyntaxNode& node);
  Operand name_of(const Term& id, const SyntaxNode& node);

  // functions.cpp
  Term call(const SyntaxNode& node, std::string_view name, std::span<const SyntaxNode> arguments);
  std::optional<Term> plugin_call(std::string_view name, std::span<const SyntaxNode> arguments);
  Term plugin_argument(const SyntaxNode& node, std::uint32_t type);

  // folds.cpp
  std::optional<Term> fold(const SyntaxNode& node, std::string_view name, std::span<const SyntaxNode> arguments);
  std::optional<Operand> join_on(const SyntaxNode& test, Aggregate& aggregate, std::string_view row_name);
  bool is_own_row(const SyntaxNode& node) const;
  /// Whether the node is a number, or a path that does not depend on an aggregate's own row.
  bool is_outer_value(const SyntaxNode& node) const;
  std::optional<Operand> row_left_out(const SyntaxNode& test);
  /// The same for sums and products of those, which cannot fault.
  bool is_outer_formula(const SyntaxNode& node) const;
  const tumult_column* own_column(const SyntaxNode& node) const;
  std::optional<Vicinity> vicinity_in(const SyntaxNode& test, bool negated = false);
  std::optional<Vicinity> vicinity_of(const SyntaxNode& call);
  Term finish_aggregate(const std::shared_ptr<Aggregate>& aggregate, const Operand& key, const Operand& left_out);

  Compilation& compilation_;
  Code& code_;
  CodeBuilder build_;
  Compiler* outer_;
  Aggregate* aggregate_;
  std::string_view row_name_;
  std::map<std::string, Reference, std::less<>> locals_;
  std::map<std::string, Reference, std::less<>>
      replaced_;  ///< What the locals that this statement sets were before it.
  std::map<const SyntaxNode*, const SyntaxNode*>
      sums_;  ///< What `find_sums` noted, each with its term that is the target.
  std::optional<Operand> self_;
};

/// The names of the aggregates, for suggestions.
std::vector<std::string> fold_names();

}  // namespace tumult::expressions

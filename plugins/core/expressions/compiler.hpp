// Gives a parsed script its meaning and writes its steps. Each method throws a Fault at what it cannot accept.
// Its parts are names.cpp, operators.cpp, functions.cpp, folds.cpp and statements.cpp.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <tumult/setup.hpp>

#include "aggregate.hpp"
#include "builder.hpp"
#include "syntax.hpp"

namespace expressions {

using Functions = std::vector<tumult::Provider<tumult_function>>;

/// A row that content names outright, and that must therefore be there at the start.
struct NamedRow {
  const tumult_column* names;
  std::string name;
  tumult::Place place;
};

/// What is shared by the compilers of one program and of the aggregates within it.
struct Job {
  tumult::Setup setup;
  const tumult_vocabulary& vocabulary;
  const Functions& functions;
  tumult::Place place;
  Compiled& program;
  Word stream = 0;  ///< The next use of chance takes this one.
  std::vector<NamedRow> named_rows{};
  std::vector<const tumult_column*> reads{};

  bool has(std::uint32_t flag) const { return (vocabulary.flags & flag) != 0; }
  void reads_column(const tumult_column* column, bool afar);
  /// The same, where the access is already declared.
  void notes_read(const tumult_column* column, bool afar);
  void writes_column(const tumult_column* column, bool afar);
  void reads_rows(const tumult_table* table) const;
  std::vector<std::string> table_names() const;
};

inline Term scalar(Kind kind, const Operand& value, const tumult_table* target = nullptr) {
  return {kind, {value}, 1, target};
}

/// "a number", "a text" and so on.
std::string describe(const Term& term);

/// What a name, or a path from one, stands for: a table, a column of some row, or else a plain value.
struct Meaning {
  Term value{};
  const tumult_table* table = nullptr;
  const tumult_column* column = nullptr;
  std::optional<Operand> through{};  ///< The id of the column's row, unless that is the current one or a global's.
  std::optional<std::uint32_t> lane{};
  bool granted = false;  ///< The caller supplied the column, so it may be written even if guarded.
};

class Compiler {
 public:
  /// With `outer`, it compiles the inside of `aggregate`.
  Compiler(Job& job, Code& code, Compiler* outer = nullptr, Aggregate* aggregate = nullptr)
      : job_(job), code_(code), build_(code), outer_(outer), aggregate_(aggregate) {}

  Builder& build() { return build_; }

  // operators.cpp
  Term expression(const Node& node);
  Operand condition(const Node& node) { return truth(expression(node), node); }
  Operand number(const Node& node) { return as_number(expression(node), node); }
  /// The term as that kind, or a Fault.
  Term coerce(const Term& term, Kind kind, const tumult_table* target, const Node& node);
  Term checked(Term term);
  Term arithmetic(std::string_view sign, const Term& a, const Term& b, const Node& node);
  Term select(const Operand& condition, Term then, Term otherwise, const Node& node);

  // functions.cpp
  Operand luck();
  /// A vector, or the position of the row that an id names.
  Term vector(const Node& node);

  // statements.cpp
  Term statement(const Node& node);
  void store(const Meaning& target, const Term& value, const Node& node, Update update = Update::set);

 private:
  // operators.cpp
  Operand truth(const Term& term, const Node& node);
  static Operand as_number(const Term& term, const Node& node);
  Operand as_text(const Term& term, const Node& node);
  Term prefix(const Node& node);
  Operand compare(std::string_view sign, Term a, Term b, const Node& node);
  Term comparison(const Node& node);
  Term logic(const Node& node);
  Term choice(const Node& node);

  // names.cpp
  Meaning locate(const Node& node);
  std::optional<Meaning> find_variable(std::string_view name);
  std::optional<Meaning> find_own(std::string_view name);
  std::optional<Meaning> find_given(std::string_view name);
  std::optional<Term> find_builtin(std::string_view name);
  const tumult_input* find_input(std::string_view name) const;
  bool is_variable(std::string_view name) const;
  bool is_inner_path(const Node& node) const;
  [[noreturn]] void refuse_name(std::string_view name) const;
  Meaning member(const Meaning& object, std::string_view name, const Node& node);
  Meaning lane(Meaning object, double lane, const Node& node);
  Term load(const Meaning& meaning);
  Term input(const tumult_input& described);
  Term capture(Term outer_value);
  Term self();
  Operand name_of(const Term& id, const Node& node);

  // functions.cpp
  Term call(const Node& node, std::string_view name, std::span<const Node> arguments);
  std::optional<Term> foreign(std::string_view name, std::span<const Node> arguments);
  Term foreign_argument(const Node& node, std::uint32_t type);
  void take_on_access(const tumult::Provider<tumult_function>& provider);

  // folds.cpp
  std::optional<Term> fold(const Node& node, std::string_view name, std::span<const Node> arguments);
  Term row_named(const tumult_table* table, const Operand& name, const Node& node);
  std::shared_ptr<Aggregate> begin_aggregate(Fold fold, const tumult_table* table) const;
  std::optional<Operand> join_on(const Node& test, Aggregate& aggregate);
  Term finish_aggregate(const std::shared_ptr<Aggregate>& aggregate, const Operand& key);

  Job& job_;
  Code& code_;
  Builder build_;
  Compiler* outer_;
  Aggregate* aggregate_;
  std::map<std::string, Meaning, std::less<>> locals_;
  std::optional<Operand> self_;
};

/// The names of the aggregates, for suggestions.
std::vector<std::string> fold_names();

}  // namespace expressions

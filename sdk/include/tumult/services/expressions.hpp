// Compiling and running expressions from C++. List `expressions` among the plugin's needs, and compile in connect:
//
//   when = Expressions(setup).condition(config["if"], {.table = agents});
//   const Row count = when.split(call, Batch(call), chosen.data());
#pragma once

#include <tumult/services/expressions.h>

#include <functional>
#include <memory>
#include <optional>
#include <tumult/setup.hpp>

namespace tumult {

/// A name with one value for a whole run, or with one for each row of the batch.
template <class T>
tumult_input input(const char* name, Table target = {}) {
  return {name, type_of<T>, lanes_of<T>, 0, target.raw()};
}
template <class T>
tumult_input row_input(const char* name, Table target = {}) {
  return {name, type_of<T>, lanes_of<T>, 1, target.raw()};
}

/// What a resolver answers with.
inline tumult_binding bind_column(const tumult_column* column) { return {column, TUMULT_ANY_TYPE, 0, 0}; }
inline tumult_binding bind_number(double number) { return {nullptr, TUMULT_F64, number, 0}; }
inline tumult_binding bind_flag(bool flag) { return {nullptr, TUMULT_BOOL, flag ? 1.0 : 0.0, 0}; }
inline tumult_binding bind_symbol(Symbol name) { return {nullptr, TUMULT_SYMBOL, 0, static_cast<tumult_symbol>(name)}; }

/// See tumult_vocabulary. Its functions must not throw.
struct Vocabulary {
  Table table{};
  std::vector<tumult_input> inputs{};
  std::function<std::optional<tumult_binding>(std::string_view name)> resolve{};
  std::function<const tumult_column*(std::string_view name, std::uint32_t type, std::uint32_t lanes, Table target)>
      create{};
  std::uint32_t flags = 0;
  Symbol stream_key = Symbol::none;
  std::vector<const char*> input_names{};  ///< Empty, or one for each input.

  /// It points into this object.
  tumult_vocabulary raw() const {
    const auto resolver = [](void* self, const char* name, tumult_binding* binding) -> std::uint32_t {
      const auto found = static_cast<const Vocabulary*>(self)->resolve(name);
      if (found) *binding = *found;
      return found ? 1 : 0;
    };
    const auto creator = [](void* self, const char* name, std::uint32_t type, std::uint32_t lanes,
                            const tumult_table* target) {
      return static_cast<const Vocabulary*>(self)->create(name, type, lanes, Table(target));
    };
    return {sizeof(tumult_vocabulary),
            flags,
            table.raw(),
            inputs.data(),
            inputs.size(),
            resolve ? +resolver : nullptr,
            create ? +creator : nullptr,
            const_cast<Vocabulary*>(this),
            static_cast<tumult_symbol>(stream_key),
            !inputs.empty() && input_names.size() == inputs.size() ? input_names.data() : nullptr};
  }
};

/// The rows to run over, and the inputs' cells. It owns neither.
class Batch {
 public:
  /// One run with no row, or a global's only row.
  Batch() = default;
  Batch(Row begin, Row end) : raw_{sizeof(tumult_batch), begin, end - begin, 0, nullptr, nullptr} {}
  explicit Batch(std::span<const Row> rows)
      : raw_{sizeof(tumult_batch), 0, static_cast<Row>(rows.size()), 0, rows.data(), nullptr} {}
  /// A system's own rows.
  explicit Batch(const Call& call) : Batch(call.begin(), call.end()) {}
  explicit Batch(Table table) : Batch(0, table.rows()) {}
  explicit Batch(const tumult_batch& raw) : raw_(raw) {}
  static Batch of(Row row) { return {row, row + 1}; }

  /// `cells[i]` points to the value or values of the vocabulary's input i.
  Batch with(const void* const* cells) const {
    Batch copy = *this;
    copy.raw_.inputs = cells;
    return copy;
  }
  /// The same rows with other random numbers.
  Batch drawing(std::uint32_t draw) const {
    Batch copy = *this;
    copy.raw_.draw = draw;
    return copy;
  }

  Row size() const { return raw_.count; }
  Row operator[](Row index) const { return raw_.list != nullptr ? raw_.list[index] : raw_.begin + index; }
  const tumult_batch* raw() const { return &raw_; }

 private:
  tumult_batch raw_{sizeof(tumult_batch), 0, 1, 0, nullptr, nullptr};
};

/// A compiled expression or script. It is false, and must not be run, if its source was absent or at fault.
class Program {
 public:
  Program() = default;
  Program(const Provider<tumult_expressions>& service, const tumult_program* program, bool owned)
      : functions_(service.functions), self_(service.self), program_(program) {
    if (!owned || program == nullptr) return;
    owner_.reset(program, [service](const tumult_program* old) { service.functions->release(service.self, old); });
  }

  explicit operator bool() const { return program_ != nullptr; }
  bool constant() const { return (program_->flags & TUMULT_PROGRAM_CONSTANT) != 0; }
  /// A constant's value; a condition's is 0 or 1.
  double constant_number() const { return program_->number; }
  bool random() const { return (program_->flags & TUMULT_PROGRAM_RANDOM) != 0; }
  bool serial() const { return (program_->flags & TUMULT_PROGRAM_SERIAL) != 0; }
  std::uint32_t type() const { return program_->type; }
  std::span<const tumult_column* const> writes() const { return {program_->writes, program_->write_count}; }
  std::span<const tumult_column* const> reads() const { return {program_->reads, program_->read_count}; }
  std::span<const tumult_column* const> far_reads() const { return {program_->far_reads, program_->far_read_count}; }

  /// A value for each row. T is float, double, bool, Symbol, Id, or the vector that the program gives.
  template <class T>
  void evaluate(const Call& call, const Batch& batch, T* out) const {
    require(functions_->run(self_, call.raw(), program_, batch.raw(), type_of<T>, out));
  }
  /// The value for a batch of one.
  template <class T = double>
  T value(const Call& call, const Batch& batch = {}) const {
    T result{};
    evaluate(call, batch, &result);
    return result;
  }
  bool holds(const Call& call, const Batch& batch = {}) const { return value<bool>(call, batch); }
  void run(const Call& call, const Batch& batch = {}) const {
    require(functions_->run(self_, call.raw(), program_, batch.raw(), TUMULT_ANY_TYPE, nullptr));
  }
  /// Deals the rows to `yes` and `no`, and returns how many went to `yes`. Each needs room for them all.
  Row split(const Call& call, const Batch& batch, Row* yes, Row* no = nullptr) const {
    Row count = 0;
    require(functions_->split(self_, call.raw(), program_, batch.raw(), yes, no, &count));
    return count;
  }

  /// Straight after a run: the rows for which it faulted, in the batch's order. They last until the next run.
  std::span<const tumult_fault> faults(const Call& call) const {
    const tumult_fault* first = nullptr;
    const std::uint32_t count = functions_->faults(self_, call.raw(), &first);
    return {first, count};
  }

  /// "`coins >= 5`, where `coins` is 3", for a batch of one: the reason for a refusal. It changes nothing.
  std::string explain(const Call& call, const Batch& one = {}) const {
    const char* text = "";
    require(functions_->explain(self_, call.raw(), program_, one.raw(), &text));
    return text;
  }

  const tumult_program* raw() const { return program_; }

 private:
  const tumult_expressions* functions_ = nullptr;
  void* self_ = nullptr;
  const tumult_program* program_ = nullptr;
  std::shared_ptr<const tumult_program> owner_;
};

/// Text that is not from YAML, such as an XML attribute, as a source. It points into `text`.
class Source {
 public:
  Source(const std::string& text, Place place) : node_{TUMULT_TEXT, 0, nullptr, "", text.c_str(), 0, place, place} {}
  operator Value() const { return Value(&node_); }

 private:
  tumult_value node_;
};

/// The set against which texts are checked that are compared with a symbol column. If the column declares none, it is
/// the texts that content stores there.
inline std::string names_of(const tumult_column* column) {
  if (column->names != nullptr) return column->names;
  return std::string_view(column->name) == "name" ? column->table->name : join(column->table->name, ".", column->name);
}

/// In connect: says that content stores this text in a symbol column. It is checked against the column's set, or else
/// joins it.
inline void expect_stored(const Setup& setup, const tumult_column* column, std::string_view text, Place place) {
  const std::string set = names_of(column);
  if (column->names != nullptr) return setup.expect_name(set, text, place);
  if (set != column->table->name) setup.name_set(set.c_str(), true);
  setup.name(set.c_str(), text);
}

/// A float cannot hold a long sum: at 60 ticks a second, a level that should fill in a week never moves. So the sum is
/// kept in a double beside it, which counts for as long as it rounds to the float. Whoever else writes the float need
/// not know of it. Store the result in the double, and its rounding in the float.
inline double add_exactly(float cell, double exact, double amount) {
  const double before = static_cast<float>(exact) == cell ? exact : cell;
  // Taking away all that the cell shows leaves nothing, and never a debt too small to see.
  return cell + static_cast<float>(amount) == 0 ? 0 : before + amount;
}

/// The compiler. What it compiles adds its access to the scope given here. A null source gives a false Program.
class Expressions {
 public:
  /// From a Setup, or with TUMULT_COMPILE_PRIVATE from a command's Call.
  explicit Expressions(const Context& context) : scope_(context.scope()) {
    const auto found = Setup(scope_).providers<tumult_expressions>(TUMULT_EXPRESSIONS);
    if (found.empty()) throw Error("this plugin must list `expressions` among its needs");
    service_ = found.front();
  }

  Program number(Value source, const Vocabulary& names = {}) const { return compile(source, names, TUMULT_F64); }
  Program condition(Value source, const Vocabulary& names = {}) const { return compile(source, names, TUMULT_BOOL); }
  Program compile(Value source, const Vocabulary& names, std::uint32_t type = TUMULT_ANY_TYPE) const {
    return make(service_.functions->compile, source, names, type);
  }
  Program script(Value source, const Vocabulary& names = {}) const {
    return make(service_.functions->compile_script, source, names);
  }
  /// A script that is run only for what it sets.
  Program action(Value source, Vocabulary names = {}) const {
    names.flags |= TUMULT_COMPILE_FOR_EFFECT;
    return script(source, names);
  }
  /// A script that sets `column` to the expression.
  Program store(Value source, const Vocabulary& names, const tumult_column* column) const {
    return make(service_.functions->compile_store, source, names, column);
  }
  /// In connect: the column that keeps sums in an f32 column exact, with the access to write it. See `add_exactly`.
  Write<double> exact_sum(const tumult_column* column) const {
    const Write<double> exact(service_.functions->exact_sum(service_.self, column));
    Setup(scope_).writes(exact);
    return exact;
  }

 private:
  template <class Compile, class... Rest>
  Program make(Compile function, Value source, const Vocabulary& names, Rest... rest) const {
    if (!source) return {};
    const tumult_vocabulary raw = names.raw();
    return {service_, function(service_.self, scope_, source.raw(), &raw, rest...),
            (names.flags & TUMULT_COMPILE_PRIVATE) != 0};
  }

  tumult_scope* scope_;
  Provider<tumult_expressions> service_;
};

/// See tumult_function.
struct Function {
  std::string name;
  std::string help;
  std::string table{};
  std::string target{};
  std::function<void(const Context& context, Place place, const char* const* texts)> check{};
  std::string names{};
  double low = 0;
  double high = 0;
};

/// Adds a function to the language, during declare. Its users take on the access of `setup`, so give it a `part()`.
/// Types are double, bool, Symbol, Id and Vec3. There is one of `rows` for each result, meaningful if `table` is set.
///
///   provide_function<bool, Symbol>(setup.part(), {"in_area", "Whether the agent is in an area", "agents"},
///       [](Call& call, std::span<const Row> rows, bool* results, const Symbol* areas) { ... });
template <class Result, class... Parameters, class Run>
void provide_function(const Setup& setup, Function function, Run run) {
  struct Kept {
    Function function;
    Run run;
    std::array<std::uint32_t, sizeof...(Parameters)> types{type_of<Parameters>...};
    tumult_function raw{};
  };
  const auto check = [](void* self, tumult_scope* scope, Place place, const char* const* texts) {
    const Function& described = static_cast<Kept*>(self)->function;
    if (described.check) described.check(Context(scope), place, texts);
  };
  const auto trampoline = [](void* self, tumult_call* raw, const Row* rows, std::uint32_t count,
                             const void* const* arguments, void* results) {
    const auto unpack = [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      Call call(raw);
      static_cast<Kept*>(self)->run(call, std::span<const Row>(rows, count), static_cast<Result*>(results),
                                    static_cast<const Parameters*>(arguments[Index])...);
    };
    return guard(raw, [&] { unpack(std::index_sequence_for<Parameters...>{}); });
  };
  Kept& kept = setup.keep<Kept>(Kept{std::move(function), std::move(run)});
  kept.raw = {sizeof(tumult_function),
              type_of<Result>,
              kept.types.data(),
              kept.types.size(),
              kept.function.help.c_str(),
              kept.function.table.c_str(),
              kept.function.target.c_str(),
              check,
              trampoline,
              kept.function.names.c_str(),
              kept.function.low,
              kept.function.high};
  setup.provide(TUMULT_FUNCTION, kept.function.name, &kept.raw, &kept);
}

}  // namespace tumult

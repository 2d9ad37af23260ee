// Metrics written as expressions.
#include <limits>
#include <tumult/kinds/metric.hpp>
#include <tumult/services/expressions.hpp>
#include <tumult/unstable/gates.hpp>

namespace tumult::formula {

class Formulas {
 public:
  explicit Formulas(MetricSetup& setup) : directors_(setup.rows_of("directors")) {
    const Field all{
        "",
        "map of expression or object",
        "Each metric by name: an expression, or a map",
        required,
        {{"value", "expression", "What it measures, worked out on the director's row"},
         {"scale", "number 1e-9..", "How much of it matters as much as 1 of a scale-1 metric", "1"},
         {"range", "list of number", "The least and greatest that it can be: [low, high], or [low]", optional}}};
    for (const Value entry : setup.setting(all)) {
      ChaosOptions options{.low = -math::infinity, .place = entry.key_place()};
      if (entry["scale"]) options.scale = entry["scale"].number();
      read_range(setup, entry["range"], options.low, options.high);
      formulas_.push_back(
          {setup.chaos(entry.key(), options), entry.key(), entry.is_map() ? entry["value"] : entry, directors_});
    }
    setup.on_connect([this](Setup& own) { compile(own); }, TUMULT_STAGE_COMPILE);
  }

  void compile(const Setup& setup) {
    const auto metrics = director_metrics(setup);
    const auto director = setup.providers<tumult_director>(TUMULT_DIRECTOR_ID).front();
    const auto number_of = [metrics](std::string_view name) {
      return static_cast<std::uint32_t>(std::ranges::find(metrics, name, &tumult_chaos::name) - metrics.begin());
    };
    for (Formula& formula : formulas_) {
      formula.program = Expressions(setup).number(formula.source, {.table = directors_});
      if (!formula.program) continue;
      for (const tumult_column* column : formula.program.reads()) {
        if (column->table == directors_.raw() && number_of(column->name) < metrics.size())
          formula.needs.push_back(number_of(column->name));
      }
      if (formula.needs.empty()) continue;
      const auto measure = [](void* self, tumult_call* call, tumult_id id, double* amount) {
        return guard(call, [&] { *amount = static_cast<Formula*>(self)->amount(Call(call), Id{id}); });
      };
      formula.derived = {number_of(formula.name), static_cast<std::uint32_t>(formula.needs.size()),
                         formula.needs.data(), measure, &formula};
      director.functions->derive(director.self, &formula.derived);
    }
  }

  void measure(Measurement& out) const {
    for (const Formula& formula : formulas_) {
      if (formula.needs.empty()) out.add(formula.chaos, formula.amount(out, out.director()));
    }
  }

 private:
  struct Formula {
    Chaos chaos;
    std::string_view name;
    Value source;
    Table directors;
    Program program{};
    std::vector<std::uint32_t> needs{};  ///< The metrics that it names. With any, the director asks for it after them.
    tumult_derived_amount derived{};

    double amount(const Call& call, Id director) const {
      return amount_of(call, program, source, directors, Batch::of(directors.row(director)))
          .value_or(std::numeric_limits<double>::quiet_NaN());
    }
  };

  Table directors_;
  std::vector<Formula> formulas_;
};

}  // namespace tumult::formula

TUMULT_METRIC("formula", tumult::formula::Formulas, "Metrics for the director, written as expressions")

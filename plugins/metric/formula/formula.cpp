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
      formulas_.push_back({setup.chaos(entry.key(), options), entry.is_map() ? entry["value"] : entry, {}});
    }
    setup.on_connect([this](Setup& own) { compile(own); }, TUMULT_STAGE_COMPILE);
  }

  void compile(const Setup& setup) {
    for (Formula& formula : formulas_) {
      formula.program = Expressions(setup).number(formula.source, {.table = directors_});
    }
  }

  void measure(Measurement& out) const {
    const Batch director = Batch::of(directors_.row(out.director()));
    for (const Formula& formula : formulas_) {
      const auto amount = amount_of(out, formula.program, formula.source, directors_, director);
      out.add(formula.chaos, amount.value_or(std::numeric_limits<double>::quiet_NaN()));
    }
  }

 private:
  struct Formula {
    Chaos chaos;
    Value source;
    Program program;
  };

  Table directors_;
  std::vector<Formula> formulas_;
};

}  // namespace tumult::formula

TUMULT_METRIC("formula", tumult::formula::Formulas, "Metrics for the director, written as expressions")

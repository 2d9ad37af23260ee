// A metric plugin in C++: a type with a constructor from MetricSetup& and `measure(Measurement&) const`.
#pragma once

#include <tumult/kinds/metric.h>

#include <tumult/kinds/kind.hpp>

namespace tumult {

/// One of the kinds of chaos that a metric has declared.
enum class Chaos : std::uint32_t {};

struct ChaosOptions {
  double scale = 1;  ///< How much of it matters as much as 1 of a scale-1 metric.
  double low = 0;    ///< The range that can be measured, against which goals are checked.
  double high = math::infinity;
  Place place{};
};

class MetricSetup : public Setup {
 public:
  explicit MetricSetup(const Setup& setup) : Setup(setup) {}

  Chaos chaos(std::string_view name, const ChaosOptions& options = {}) {
    const Place place = options.place.file != nullptr ? options.place : config().place();
    declared_.push_back({keep<std::string>(name).c_str(), options.scale, options.low, options.high, place});
    return static_cast<Chaos>(declared_.size() - 1);
  }
  std::span<const tumult_chaos> declared() const { return declared_; }

 private:
  std::vector<tumult_chaos> declared_;
};

class Measurement : public Call {
 public:
  Measurement(tumult_call* call, Id director, double* amounts) : Call(call), director_(director), amounts_(amounts) {}

  void add(Chaos chaos, double amount) { amounts_[static_cast<std::uint32_t>(chaos)] += amount; }
  /// Who is asking: a row of the table `directors`.
  Id director() const { return director_; }

 private:
  Id director_;
  double* amounts_;
};

/// Offers one `Type` to the director.
template <class Type>
void provide_metric(const Setup& setup, const std::string& name) {
  struct Instance {
    MetricSetup setup;
    Type& metric = make_instance<Type>(setup);
    explicit Instance(const Setup& own) : setup(own) {}
  };
  const auto chaos = [](void* self, std::uint32_t* count) {
    const auto declared = static_cast<Instance*>(self)->setup.declared();
    *count = static_cast<std::uint32_t>(declared.size());
    return declared.data();
  };
  const auto measure = [](void* self, tumult_call* call, tumult_id director, double* amounts) {
    Measurement out(call, Id{director}, amounts);
    return guard(call, [&] { static_cast<Instance*>(self)->metric.measure(out); });
  };
  static constexpr tumult_metric functions{sizeof(tumult_metric), chaos, measure};
  setup.provide(TUMULT_METRIC_ID, name, &functions, &setup.keep<Instance>(setup));
}

}  // namespace tumult

/// Exports a metric. Loading it is enough for the director to measure it.
#define TUMULT_METRIC(id, Type, help) \
  TUMULT_KIND(id, help, "director", tumult::for_each_instance(setup, id, tumult::provide_metric<Type>))

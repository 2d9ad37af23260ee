// The director's metrics, for the plugins that name them.
#pragma once

#include <tumult/services/director.h>

#include <optional>
#include <tumult/setup.hpp>

namespace tumult {

/// Every metric, by number. From connect on.
inline std::span<const tumult_chaos> director_metrics(const Setup& setup) {
  const auto directors = setup.providers<tumult_director>(TUMULT_DIRECTOR_ID);
  if (directors.empty()) return {};
  std::uint32_t count = 0;
  const tumult_chaos* first = directors.front().functions->metrics(directors.front().self, &count);
  return {first, count};
}

/// The number of the metric of that name, or an error at `place`. From connect on.
inline std::optional<std::uint32_t> find_metric(const Setup& setup, std::string_view name, Place place) {
  const auto metrics = director_metrics(setup);
  for (std::uint32_t index = 0; index < metrics.size(); ++index) {
    if (name == metrics[index].name) return index;
  }
  std::vector<std::string> known;
  for (const tumult_chaos& metric : metrics) known.emplace_back(metric.name);
  setup.unknown(place, "metric", name, known);
  return std::nullopt;
}

/// One of the director's metrics.
class Metric {
 public:
  explicit Metric(std::uint32_t index) : index_(index) {}
  /// Declares a setting that names a metric. For use while declaring.
  Metric(const Setup& setup, const char* setting, const char* fallback, const char* help) {
    const Value name = setup.setting({setting, "text", help, fallback});
    const Place place = name.place().file != nullptr ? name.place() : setup.config().place();
    auto& found = setup.keep<std::uint32_t>(0U);
    setup.on_connect([&found, name, place](Setup& own) { found = find_metric(own, name.text(), place).value_or(0); });
    found_ = &found;
  }

  std::uint32_t index() const { return found_ != nullptr ? *found_ : index_; }

 private:
  std::uint32_t index_ = 0;
  const std::uint32_t* found_ = nullptr;
};

}  // namespace tumult

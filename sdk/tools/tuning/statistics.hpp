// What a set of runs says about a number.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

namespace tumult::tools {

/// Stands for a number that a run did not give. JSON writes it as null.
inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();

class SortedSample {
 public:
  /// Leaves out what is missing.
  explicit SortedSample(std::vector<double> values) : sorted_(std::move(values)) {
    std::erase_if(sorted_, [](double value) { return std::isnan(value); });
    std::sort(sorted_.begin(), sorted_.end());
  }

  std::size_t size() const { return sorted_.size(); }
  const std::vector<double>& values() const { return sorted_; }
  double mean() const { return size() == 0 ? missing : std::accumulate(sorted_.begin(), sorted_.end(), 0.0) / count(); }

  /// The value that this share of the sample lies below.
  double quantile(double share) const {
    if (size() == 0) return missing;
    const double place = share * (count() - 1);
    const double below = sorted_[static_cast<std::size_t>(std::floor(place))];
    const double above = sorted_[static_cast<std::size_t>(std::ceil(place))];
    return below == above ? below : below + (above - below) * (place - std::floor(place));
  }

  /// Half the width of the mean's 95% confidence interval, by Student's t.
  double margin() const;

 private:
  double count() const { return static_cast<double>(size()); }

  std::vector<double> sorted_;
};

/// `number(index)` for each index below `count`.
template <class Number>
SortedSample sample_of(std::size_t count, Number number) {
  std::vector<double> values(count);
  for (std::size_t index = 0; index < count; ++index) values[index] = number(index);
  return SortedSample(std::move(values));
}

}  // namespace tumult::tools

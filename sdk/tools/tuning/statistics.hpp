// What a set of runs says about a number.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

namespace tumult::cli {

/// Stands for a number that a run did not give. JSON writes it as null.
inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();

class Sample {
 public:
  /// Leaves out what is missing.
  explicit Sample(std::vector<double> values) : sorted_(std::move(values)) {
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
  double margin() const {
    if (size() < 2) return missing;
    const double centre = mean();
    double squares = 0;
    for (const double value : sorted_) squares += (value - centre) * (value - centre);
    return student(size() - 1) * std::sqrt(squares / (count() - 1) / count());
  }

 private:
  double count() const { return static_cast<double>(size()); }

  /// The 97.5th percentile of t: from a table while the Cornish-Fisher series is more than 0.1% out.
  static double student(std::size_t freedom) {
    constexpr std::array exact{12.706, 4.303, 3.182, 2.776, 2.571};
    if (freedom <= exact.size()) return exact[freedom - 1];
    const double step = 1 / static_cast<double>(freedom);
    return 1.959964 + step * (2.372272 + step * (2.822499 + step * 2.555850));
  }

  std::vector<double> sorted_;
};

/// `number(index)` for each index below `count`.
template <class Number>
Sample sample_of(std::size_t count, Number number) {
  std::vector<double> values(count);
  for (std::size_t index = 0; index < count; ++index) values[index] = number(index);
  return Sample(std::move(values));
}

}  // namespace tumult::cli

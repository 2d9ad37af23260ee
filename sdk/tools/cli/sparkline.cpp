#include "cli/sparkline.hpp"

#include <algorithm>
#include <array>

namespace tumult::tools {
namespace {

constexpr std::size_t sparkline_width = 60;
constexpr std::size_t most_bins = 1024;

}  // namespace

void Sparkline::add(SeriesPoint point) {
  if (bins_.size() == most_bins && bins_.back().measured.count == samples_per_bin_) {
    for (std::size_t index = 0; index < most_bins / 2; ++index) {
      const Bin first = bins_[2 * index];
      const Bin second = bins_[2 * index + 1];
      bins_[index] = {first.measured + second.measured, first.wanted + second.wanted};
    }
    bins_.resize(most_bins / 2);
    samples_per_bin_ *= 2;
  }
  if (bins_.empty() || bins_.back().measured.count == samples_per_bin_) bins_.emplace_back();
  Bin& bin = bins_.back();
  const bool aimed = !std::isnan(point.wanted());
  bin.measured = bin.measured + Sum{point.value, 1};
  if (aimed) bin.wanted = bin.wanted + Sum{point.wanted(), 1};
  has_goal_ = has_goal_ || aimed;
  low_ = std::fmin(low_, std::fmin(point.value, point.wanted()));
  high_ = std::fmax(high_, std::fmax(point.value, point.wanted()));
}

std::string Sparkline::drawn(Sum Bin::*which) const {
  static constexpr std::array blocks{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const std::size_t width = std::min(sparkline_width, bins_.size());
  std::string line;
  for (std::size_t place = 0; place < width; ++place) {
    Sum sum;
    for (std::size_t bin = place * bins_.size() / width; bin < (place + 1) * bins_.size() / width; ++bin) {
      sum = sum + bins_[bin].*which;
    }
    if (sum.count == 0) {
      line += ' ';
      continue;
    }
    const double height = high_ > low_ ? std::max(sum.total / sum.count - low_, 0.0) / (high_ - low_) : 0;
    line += blocks[std::min(static_cast<std::size_t>(height * blocks.size()), blocks.size() - 1)];
  }
  return line;
}

}  // namespace tumult::tools

// See near_rows.hpp.
#include "near_rows.hpp"

#include <algorithm>
#include <cmath>

#include "cells.hpp"

namespace tumult::expressions {

void NearRows::build(const tumult_column* positions, const tumult_column* own_radii, Axes axes) {
  if (own_radii != nullptr) {
    visit_type(own_radii->type, [&]<class T>(T) {
      const Raw<T>* const radii = readable<T>(own_radii);
      largest_radius_ = static_cast<double>(*std::max_element(radii, radii + own_radii->table->rows));
    });
  }
  const float* const cells = readable<float>(positions);
  const std::size_t lanes = positions->lanes;
  positions_.resize(positions->table->rows);
  for (std::size_t row = 0; row < positions_.size(); ++row) {
    positions_[row] = axes.position_of({cells + row * lanes, lanes});
  }

  // The middle half of a sample shows how the rows are spread, however far off a few of them are.
  constexpr std::size_t samples = 32;
  double side = 0;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    std::array<float, samples> sample{};
    for (std::size_t at = 0; at < samples; ++at)
      sample[at] = axes.ground(positions_[at * positions_.size() / samples])[axis];
    std::sort(sample.begin(), sample.end());
    side += double{sample[samples * 3 / 4]} - sample[samples / 4];
  }
  spacing_ = std::clamp(side / std::sqrt(static_cast<double>(positions_.size())), 1e-3, 1e9);
  if (!index_) index_.emplace(axes);
  index_->build(positions_, static_cast<float>(2 * spacing_));
}

std::optional<std::span<Row>> NearRows::within(const Vec3& centre, double radius) {
  const std::size_t most = positions_.size() / 8;
  const double rounding = 1e-6 * (std::abs(centre[0]) + std::abs(centre[1]) + std::abs(centre[2]));
  const auto reach =
      static_cast<float>(std::min((std::max(radius, 0.0) + std::max(largest_radius_, 0.0)) * 1.001 + rounding, 1e18));
  if (positions_.empty() || !(reach >= 0)) return {};
  found_.clear();
  index_->candidates(centre, reach, [&](std::span<const Neighbours::Entry> entries) {
    for (std::size_t at = 0; at < entries.size() && found_.size() <= most; ++at) {
      if (distance_squared(entries[at].position, centre) <= reach * reach) found_.push_back(entries[at].row);
    }
  });
  if (found_.size() > most) return {};
  std::sort(found_.begin(), found_.end());
  return found_;
}

}  // namespace tumult::expressions

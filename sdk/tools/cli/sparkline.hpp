// A series and its goal as two lines of block characters on one scale. It takes any number of samples in fixed memory.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "common/series.hpp"

namespace tumult::tools {

class Sparkline {
 public:
  void add(SeriesPoint point);

  std::string measured() const { return drawn(&Bin::measured); }
  std::string wanted() const { return drawn(&Bin::wanted); }
  bool has_goal() const { return has_goal_; }
  /// The ends of the scale.
  double low() const { return low_; }
  double high() const { return high_; }

 private:
  struct Sum {
    double total = 0;
    double count = 0;

    Sum operator+(Sum other) const { return {total + other.total, count + other.count}; }
  };
  struct Bin {
    Sum measured;
    Sum wanted;
  };

  std::string drawn(Sum Bin::*which) const;

  std::vector<Bin> bins_;
  double samples_per_bin_ = 1;
  bool has_goal_ = false;
  double low_ = std::numeric_limits<double>::max();
  double high_ = std::numeric_limits<double>::lowest();
};

}  // namespace tumult::tools

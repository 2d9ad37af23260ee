#include "tuning/statistics.hpp"

#include <boost/math/distributions/students_t.hpp>

namespace tumult::tools {

double SortedSample::margin() const {
  if (size() < 2) return missing;
  const double centre = mean();
  double squares = 0;
  for (const double value : sorted_) squares += (value - centre) * (value - centre);
  return boost::math::quantile(boost::math::students_t(count() - 1), 0.975) *
         std::sqrt(squares / (count() - 1) / count());
}

}  // namespace tumult::tools

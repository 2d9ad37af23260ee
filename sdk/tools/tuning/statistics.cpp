#include "tuning/statistics.hpp"

#include <boost/math/distributions/students_t.hpp>

namespace tumult::tools {

double SortedSample::margin() const {
  if (size() < 2) return missing;
  const double centre = mean();
  double squares = 0;
  for (const double value : sorted_) squares += (value - centre) * (value - centre);
  // Boost would work in `long double`, which differs between platforms and stops the program under valgrind.
  using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  const boost::math::students_t_distribution<double, InDoubles> spread(count() - 1);
  return boost::math::quantile(spread, 0.975) * std::sqrt(squares / (count() - 1) / count());
}

}  // namespace tumult::tools

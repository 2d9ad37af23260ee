#include <gmock/gmock.h>

#include <random>
#include <tumult/unstable/nearest_first.hpp>

namespace {

using tumult::NearestFirst;
using tumult::Vec3;

TEST(NearestFirst, VisitsWhatSortingEveryPointGives) {
  std::mt19937 random(3);
  const auto anywhere = [&] {
    return Vec3{static_cast<float>(random() % 40), static_cast<float>(random() % 40), static_cast<float>(random() % 3)};
  };
  for (const std::size_t count : {0, 1, 8, 9, 100, 700}) {
    std::vector<Vec3> points(count);
    std::generate(points.begin(), points.end(), anywhere);
    NearestFirst index;
    index.build(points);
    NearestFirst::Subset odd;
    index.select(odd, [](std::uint32_t point) { return point % 2 == 1; });
    index.remove(odd, 3);
    NearestFirst::Frontier frontier;
    for (int search = 0; search < 10; ++search) {
      const Vec3 from = anywhere();
      const bool of_all = search % 2 == 0;
      std::vector<float> expected;
      for (std::size_t point = 0; point < count; ++point) {
        const float metres = tumult::distance(from, points[point]);
        if (metres <= 25 && (of_all || (point % 2 == 1 && point != 3))) expected.push_back(metres);
      }
      std::sort(expected.begin(), expected.end());
      std::vector<float> found;
      index.search(from, 25, of_all ? nullptr : &odd, frontier, [&](std::uint32_t point, float) {
        found.push_back(tumult::distance(from, points[point]));
        return true;
      });
      ASSERT_EQ(found, expected);
    }
  }
}

TEST(NearestFirst, DoesNotOpenAWholeHeapOfPointsInOnePlace) {
  NearestFirst index;
  index.build(std::vector<Vec3>(4000));
  NearestFirst::Frontier frontier;
  index.search({1, 0, 0}, 5, nullptr, frontier, [](std::uint32_t, float) { return false; });
  EXPECT_LT(frontier.size(), 30U);
}

}  // namespace

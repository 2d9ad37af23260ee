// The index of positions, against looking at everyone.
#include <gtest/gtest.h>

#include <random>
#include <tumult/neighbours.hpp>

namespace {

TEST(Neighbours, FindsExactlyThoseWithinTheRadiusAtAnyScale) {
  std::mt19937 random(1);
  tumult::Neighbours index;
  for (int round = 0; round < 200; ++round) {
    const float size = std::pow(10.0F, static_cast<float>(round % 14 - 2));
    const auto any = [&] { return size * (static_cast<float>(random() % 2001) / 1000 - 1); };
    std::vector<tumult::Vec3> positions(random() % 300);
    for (tumult::Vec3& position : positions) position = {any(), any(), any() / 10};
    index.build(positions, round % 3 == 0 ? 5 : size / 7);
    for (int query = 0; query < 10; ++query) {
      const tumult::Vec3 centre{any(), any(), 0};
      const float radius = std::abs(any());
      std::vector<tumult::Row> expected;
      for (tumult::Row row = 0; row < positions.size(); ++row) {
        if (tumult::distance_squared(positions[row], centre) <= radius * radius) expected.push_back(row);
      }
      std::vector<tumult::Row> found;
      index.within(centre, radius, [&](const tumult::Neighbours::Entry& entry, float) { found.push_back(entry.row); });
      std::sort(found.begin(), found.end());
      ASSERT_EQ(found, expected) << "round " << round;
    }
  }
}

}  // namespace

#include <gmock/gmock.h>

#include <tumult/unstable/hash_table.hpp>

namespace {

TEST(HashTable, KeepsEveryKeyAsItGrowsAndForgetsThemWhenCleared) {
  constexpr std::uint32_t count = 5000;
  // Whole numbers as doubles differ only in their high bits, and the first is the key zero.
  const auto key_of = [](std::uint32_t number) { return std::bit_cast<std::uint64_t>(static_cast<double>(number)); };
  tumult::HashTable<std::uint64_t, std::uint32_t> table(2);
  for (std::uint32_t number = 0; number < count; ++number) {
    ASSERT_EQ(table.find(key_of(number)), 0U);
    ASSERT_EQ(table.obtain(key_of(number), [number] { return number + 1; }), number + 1);
  }
  for (std::uint32_t number = 0; number < count; ++number)
    ASSERT_EQ(table.obtain(key_of(number), [] { return UINT32_MAX; }), number + 1);
  std::uint32_t sum = 0;
  table.each([&sum](std::uint32_t mapped) { sum += mapped; });
  EXPECT_EQ(sum, count * (count + 1) / 2);
  EXPECT_EQ(table.size(), count);

  table.clear();
  EXPECT_EQ(table.size(), 0U);
  EXPECT_EQ(table.find(key_of(7)), 0U);
}

}  // namespace

// The world of the trees benchmark, which its plugin and its hand-written rival share: what upsets agents, and how long
// their actions take.
#pragma once

#include <array>
#include <cstdint>

namespace chores {

inline constexpr std::array urges{"afraid", "angry", "order", "hunger", "tiredness", "bladder", "boredom"};
inline constexpr std::size_t first_need = 3;
using Urges = std::array<float*, urges.size()>;

inline std::uint32_t luck(std::uint32_t row, std::uint32_t tick) {
  std::uint32_t mixed = row * 0x9e3779b1U + tick * 0x85ebca6bU;
  mixed = (mixed ^ mixed >> 15U) * 0x2c1b3c6dU;
  return mixed ^ mixed >> 13U;
}

/// From 3 to 12.
inline std::uint8_t ticks_for(std::uint32_t row, std::uint32_t tick) { return 3 + (luck(row, ~tick) >> 8U) % 10; }

/// Upsets one agent in sixteen, at random: a need grows, or a fright, a temper or an order comes or goes.
inline void stir(const Urges& columns, std::uint32_t begin, std::uint32_t end, std::uint32_t tick) {
  for (std::uint32_t group = begin; group + 16 <= end; group += 16) {
    const std::uint32_t drawn = luck(group, tick);
    const std::size_t urge = (drawn >> 8U) % urges.size();
    float& level = columns[urge][group + drawn % 16];
    level = urge < first_need ? 1 - level : level + 40;
  }
}

}  // namespace chores

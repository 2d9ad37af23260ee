#include "recording/prediction.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace tumult::kernel {
namespace {

/// A prediction as a weighted sum of past values, the latest first.
struct Polynomial {
  std::array<double, 8> weights;
  double divisor;
};

/// Those of degree 0 to 3 through the latest values, which are quick to follow a turn. Then the least-squares fits of
/// degree 2 and 3 to all eight, which average out the values' rounding.
constexpr std::array<Polynomial, 6> extrapolations{{{{1}, 1},
                                                    {{2, -1}, 1},
                                                    {{3, -3, 1}, 1},
                                                    {{4, -6, 4, -1}, 1},
                                                    {{63, 27, 1, -15, -21, -17, -3, 21}, 56},
                                                    {{28, -2, -12, -9, 0, 8, 8, -7}, 14}}};

constexpr std::uint32_t sign_bit = 1U << 31U;
constexpr std::uint16_t even_chance = 1U << 15U;

/// A float's place among all floats, in their order.
std::uint32_t rank_of(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return (bits & sign_bit) != 0 ? ~bits : bits | sign_bit;
}
float of_rank(std::uint32_t rank) { return std::bit_cast<float>((rank & sign_bit) != 0 ? rank & ~sign_bit : ~rank); }

/// 0, -1, 1, -2 and so on become 0, 1, 2, 3.
std::uint32_t zigzag(std::uint32_t error) { return (error << 1U) ^ (0U - (error >> 31U)); }
std::uint32_t unzigzag(std::uint32_t code) { return (code >> 1U) ^ (0U - (code & 1U)); }

std::uint32_t predicted_rank(const Polynomial& polynomial, const std::array<float, 8>& past) {
  double sum = 0;
  for (std::size_t age = 0; age < past.size(); ++age) sum += polynomial.weights[age] * past[age];
  sum /= polynomial.divisor;
  return rank_of(std::abs(sum) <= std::numeric_limits<float>::max() ? static_cast<float>(sum) : 0.0F);
}

/// A binary arithmetic coder with no carries. Each bit narrows a range, whose settled top bytes are the code.
class Range {
 protected:
  std::uint32_t middle(std::uint16_t chance) const {
    return low_ + static_cast<std::uint32_t>(std::uint64_t{high_ - low_} * chance >> 16U);
  }
  /// Calls `settled(byte)` for each byte that leaves the range.
  template <class Settled>
  void narrow(std::uint16_t chance, bool bit, Settled settled) {
    const std::uint32_t split = middle(chance);
    (bit ? high_ : low_) = bit ? split : split + 1;
    for (; (low_ ^ high_) >> 24U == 0; low_ <<= 8U, high_ = high_ << 8U | 0xffU)
      settled(static_cast<char>(low_ >> 24U));
  }

  std::uint32_t low_ = 0;
  std::uint32_t high_ = ~0U;
};

class RangeWriter : Range {
 public:
  explicit RangeWriter(std::string& code) : code_(code) {}

  bool pass(std::uint16_t chance, bool bit) {
    narrow(chance, bit, [this](char byte) { code_ += byte; });
    return bit;
  }
  /// The reader takes what is missing for zeros, and this byte with those lies within the range.
  void finish() { code_ += static_cast<char>(high_ >> 24U); }

 private:
  std::string& code_;
};

class RangeReader : Range {
 public:
  explicit RangeReader(std::string_view code) : code_(code) {
    for (int byte = 0; byte < 4; ++byte) take_byte();
  }

  bool pass(std::uint16_t chance, bool /*unknown*/) {
    const bool bit = point_ <= middle(chance);
    narrow(chance, bit, [this](char) { take_byte(); });
    return bit;
  }

 private:
  void take_byte() {
    point_ = point_ << 8U | (code_.empty() ? 0U : static_cast<unsigned char>(code_.front()));
    code_.remove_prefix(code_.empty() ? 0 : 1);
  }

  std::string_view code_;
  std::uint32_t point_ = 0;
};

/// A small error is a symbol itself. For a larger one the symbol gives its width, and its lower bits follow as they
/// are.
template <class Coder>
std::uint32_t pass_error(Coder& coder, std::array<std::uint16_t, 64>& chances, std::uint32_t error) {
  constexpr std::uint32_t small = 16;
  constexpr std::uint32_t width_to_symbol = small - 5;
  const std::uint32_t given =
      error < small ? error : static_cast<std::uint32_t>(std::bit_width(error)) + width_to_symbol;
  std::uint32_t node = 1;
  for (std::uint32_t place = 6; place-- > 0;) {
    std::uint16_t& chance = chances[node];
    const bool bit = coder.pass(chance, (given >> place & 1U) != 0);
    chance = static_cast<std::uint16_t>(bit ? chance + (UINT16_MAX - chance) / 64 : chance - chance / 64);
    node = 2 * node + (bit ? 1 : 0);
  }
  const std::uint32_t symbol = node % 64;
  if (symbol < small) return symbol;
  std::uint32_t passed = 1;
  for (std::uint32_t place = std::min(symbol - width_to_symbol, 32U) - 1; place-- > 0;) {
    passed = 2 * passed + (coder.pass(even_chance, (error >> place & 1U) != 0) ? 1 : 0);
  }
  return passed;
}

}  // namespace

template <class Coder>
float ColumnPredictor::pass(Coder& coder, History& history, float value) {
  std::array<std::uint32_t, polynomials> ranks{};
  for (std::size_t index = 0; index < polynomials; ++index)
    ranks[index] = predicted_rank(extrapolations[index], history.values);
  const auto best = static_cast<std::size_t>(std::ranges::min_element(history.costs) - history.costs.begin());
  const std::size_t expected = history.costs[best] / 16U;
  while (chances_.size() <= expected) chances_.emplace_back().fill(even_chance);
  const std::uint32_t rank =
      ranks[best] + unzigzag(pass_error(coder, chances_[expected], zigzag(rank_of(value) - ranks[best])));

  for (std::size_t index = 0; index < polynomials; ++index) {
    const auto bits = static_cast<std::uint32_t>(std::bit_width(zigzag(rank - ranks[index])));
    history.costs[index] = static_cast<std::uint16_t>(history.costs[index] * 7U / 8U + 4 * bits);
  }
  std::copy_backward(history.values.begin(), history.values.end() - 1, history.values.end());
  return history.values[0] = of_rank(rank);
}

void ColumnPredictor::encode(std::string_view cells, std::string& code) {
  histories_.resize(cells.size() / sizeof(float));
  RangeWriter writer(code);
  for (std::size_t index = 0; index < histories_.size(); ++index) {
    float value = 0;
    std::memcpy(&value, cells.data() + index * sizeof(value), sizeof(value));
    pass(writer, histories_[index], value);
  }
  writer.finish();
}

std::string ColumnPredictor::decode(std::string_view code, std::size_t count) {
  histories_.resize(count);
  RangeReader reader(code);
  std::string cells(count * sizeof(float), '\0');
  for (std::size_t index = 0; index < count; ++index) {
    const float value = pass(reader, histories_[index], 0);
    std::memcpy(cells.data() + index * sizeof(value), &value, sizeof(value));
  }
  return cells;
}

}  // namespace tumult::kernel

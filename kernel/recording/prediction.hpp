// Predicts a column of floats from its last few versions, so that a recording need keep only how far off it was.
//
// A game moves things smoothly, so a polynomial through a cell's past lands within a few floats of its next value. Each
// cell uses the polynomial that has lately done best, which the reader can work out too. The error is a count of
// floats, so nothing is lost, and an adaptive arithmetic coder writes it in about as many bits as it deserves.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tumult::kernel {

class ColumnPredictor {
 public:
  /// Appends the code for the column's next version.
  void encode(std::string_view cells, std::string& code);
  /// The reverse, for a version of that many floats. Any code gives some cells.
  std::string decode(std::string_view code, std::size_t count);

 private:
  static constexpr std::size_t remembered = 8;
  static constexpr std::size_t polynomials = 6;
  /// For each decision in a binary tree over the 64 symbols, the chance of a 1 in 65,536ths.
  using Chances = std::array<std::uint16_t, 64>;

  struct History {
    std::array<float, remembered> values{};          // The latest first.
    std::array<std::uint16_t, polynomials> costs{};  // For each, 32 times the bits that its errors have lately had.
  };

  /// Writes a value, or reads one, and learns from it.
  template <class Coder>
  float pass(Coder& coder, History& history, float value);

  std::vector<History> histories_;
  std::vector<Chances> chances_;  // By how large an error is expected.
};

}  // namespace tumult::kernel

// Predicts a column of floats from its last few versions, so that a recording need keep only how far off it was.
//
// A game moves things smoothly, and neighbouring floats have neighbouring bit patterns. So some difference of a cell's
// bits over time (the first at rest, the second in a straight walk, the third or fourth on a curve) is a small number.
// Each cell uses the order that has lately been smallest, which the reader can work out too. It is all whole numbers
// modulo 2^32, so nothing is ever lost.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace tumult::kernel {

class ColumnPredictor {
 public:
  static constexpr std::size_t word_bytes = 4;

  /// Appends byte N of each word's error to plane N, lane by lane. The high planes are then nearly all zeros.
  void encode(std::string_view cells, std::size_t row_words, std::span<std::string, word_bytes> planes);
  /// The reverse. It takes that many `words` from the start of each plane, which must have them.
  std::string decode(std::size_t words, std::size_t row_words, std::span<std::string_view, word_bytes> planes);

 private:
  class History {
   public:
    std::uint32_t prediction() const;
    void learn(std::uint32_t word);

   private:
    static constexpr std::size_t orders = 4;
    std::array<std::uint32_t, orders> differences_{};  // The last word, its last change, the change in that, and so on.
    std::array<std::uint8_t, orders> costs_{};         // A running sum of the bits that each order would have needed.
  };

  std::vector<History> histories_;
};

}  // namespace tumult::kernel

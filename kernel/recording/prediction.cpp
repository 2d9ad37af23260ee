#include "recording/prediction.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>

namespace tumult::kernel {
namespace {

/// 0, -1, 1, -2 and so on become 0, 1, 2, 3.
std::uint32_t zigzag(std::uint32_t error) { return (error << 1U) ^ (0U - (error >> 31U)); }
std::uint32_t unzigzag(std::uint32_t code) { return (code >> 1U) ^ (0U - (code & 1U)); }

}  // namespace

std::uint32_t ColumnPredictor::History::prediction() const {
  const auto order = std::ranges::min_element(costs_) - costs_.begin() + 1;
  return std::accumulate(differences_.begin(), differences_.begin() + order, std::uint32_t{0});
}

void ColumnPredictor::History::learn(std::uint32_t word) {
  for (std::size_t order = 0; order < orders; ++order) {
    word -= std::exchange(differences_[order], word);
    costs_[order] = static_cast<std::uint8_t>(costs_[order] * 3U / 4U + std::bit_width(zigzag(word)));
  }
}

void ColumnPredictor::encode(std::string_view cells, std::size_t row_words, std::span<std::string, word_bytes> planes) {
  const std::size_t words = cells.size() / word_bytes;
  histories_.resize(words);
  std::size_t to = planes[0].size();
  for (std::string& plane : planes) plane.resize(to + words);
  for (std::size_t lane = 0; lane < row_words; ++lane) {
    for (std::size_t at = lane; at < words; at += row_words, ++to) {
      std::uint32_t word = 0;
      std::memcpy(&word, cells.data() + at * word_bytes, word_bytes);
      const std::uint32_t code = zigzag(word - histories_[at].prediction());
      histories_[at].learn(word);
      for (std::size_t byte = 0; byte < word_bytes; ++byte) planes[byte][to] = static_cast<char>(code >> (8 * byte));
    }
  }
}

std::string ColumnPredictor::decode(std::size_t words, std::size_t row_words,
                                    std::span<std::string_view, word_bytes> planes) {
  histories_.resize(words);
  std::string cells(words * word_bytes, '\0');
  std::size_t from = 0;
  for (std::size_t lane = 0; lane < std::min(row_words, words); ++lane) {
    for (std::size_t at = lane; at < words; at += row_words, ++from) {
      std::uint32_t code = 0;
      for (std::size_t byte = 0; byte < word_bytes; ++byte) {
        code |= std::uint32_t{static_cast<unsigned char>(planes[byte][from])} << (8 * byte);
      }
      const std::uint32_t word = histories_[at].prediction() + unzigzag(code);
      histories_[at].learn(word);
      std::memcpy(cells.data() + at * word_bytes, &word, word_bytes);
    }
  }
  for (std::string_view& plane : planes) plane.remove_prefix(from);
  return cells;
}

}  // namespace tumult::kernel

// Sorts a tick's stimuli into squares as wide as they carry, and makes a din of each square that has too many.
#include "dins.hpp"

#include <algorithm>
#include <cmath>

namespace tumult::senses {

void Dins::find(const SensesState& state) {
  const Row count = state.stimuli.queue().rows();
  count_ = 0;
  if (count <= state.memory.slots) return;
  by_square_.clear();
  for (Row row = 0; row < count; ++row) {
    const Stimulus stimulus = state.stimuli.get(row);
    const BeliefKind* kind = state.kinds.find_stimulus(stimulus.kind);
    if (kind == nullptr || stimulus.target != Id::none) continue;
    const float side = std::max({kind->heard, kind->seen, 1.0F});
    const Vec2 ground = state.agents.axes.ground(stimulus.at);
    by_square_.push_back({{stimulus.kind, std::floor(ground[0] / side), std::floor(ground[1] / side)}, row});
  }
  std::sort(by_square_.begin(), by_square_.end());

  din_of_.assign(count, no_din);
  for (auto first = by_square_.begin(), last = first; first != by_square_.end(); first = last) {
    last = std::find_if(first + 1, by_square_.end(), [&](const auto& other) { return other.first != first->first; });
    if (last - first <= state.memory.slots) continue;
    if (count_ == dins_.size()) dins_.emplace_back();
    Din& din = dins_[count_++];
    din.stimuli.clear();
    din.loudest = din.spread = 0;
    positions_.clear();
    for (const auto& [square, row] : std::span(first, last)) {
      const Stimulus stimulus = state.stimuli.get(row);
      din_of_[row] = static_cast<std::uint32_t>(count_ - 1);
      din.stimuli.push_back(row);
      positions_.push_back(stimulus.at);
      din.loudest = std::max(din.loudest, stimulus.loudness);
      din.spread = std::max(din.spread, distance(stimulus.at, positions_[0]));
    }
    din.index.build(positions_);
  }
}

}  // namespace tumult::senses

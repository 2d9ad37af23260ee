// What leaves on several threads hand to a serial system later in the same tick. It is empty between ticks, so it is
// not state.
#pragma once

#include <algorithm>
#include <tumult/call.hpp>

namespace trees {

/// A `Letter` has an `agent`.
template <class Letter>
class Outbox {
 public:
  explicit Outbox(const tumult::Context& context) : trays_(context.scope()->clock->workers) {}

  void post(const tumult::Call& call, const Letter& letter) {
    std::vector<Numbered>& tray = trays_[call.worker()].letters;
    tray.push_back({letter, tray.size()});
  }

  /// By agent, and then as posted. They last until the next call.
  std::span<Letter> collect() {
    all_.clear();
    for (Tray& tray : trays_) {
      all_.insert(all_.end(), tray.letters.begin(), tray.letters.end());
      tray.letters.clear();
    }
    std::sort(all_.begin(), all_.end(), [](const Numbered& a, const Numbered& b) {
      return std::pair(a.letter.agent, a.number) < std::pair(b.letter.agent, b.number);
    });
    sorted_.clear();
    for (const Numbered& each : all_) sorted_.push_back(each.letter);
    return sorted_;
  }

 private:
  struct Numbered {
    Letter letter;
    std::size_t number;
  };
  struct alignas(64) Tray {
    std::vector<Numbered> letters;
  };

  std::vector<Tray> trays_;
  std::vector<Numbered> all_;
  std::vector<Letter> sorted_;
};

}  // namespace trees

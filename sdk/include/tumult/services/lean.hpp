// The side of lean.h that chooses: a list of things, some of which carry memes.
#pragma once

#include <tumult/services/lean.h>

#include <tumult/setup.hpp>

namespace tumult {

class Leanings {
 public:
  Leanings() = default;
  /// From connect on. `setup` takes on the providers' access.
  explicit Leanings(const Setup& setup) {
    for (const auto& provider : setup.providers<tumult_lean>(TUMULT_LEAN_ID)) {
      setup.inherit(provider.scope);
      leaners_.push_back({provider, {}});
    }
  }

  /// Gives the thing at `index` its memes, if it has any.
  void add(const Setup& setup, std::size_t index, Value memes) {
    if (!memes) return;
    indexes_.push_back(index);
    for (auto& [provider, handles] : leaners_) {
      handles.push_back(provider.functions->compile(provider.self, setup.scope(), memes.raw()));
    }
  }

  /// Multiplies each thing's weight by how much it is liked.
  void weigh(const Call& call, Id director, std::span<double> weights) {
    if (leaners_.empty() || indexes_.empty()) return;
    factors_.assign(indexes_.size(), 1);
    for (const auto& [provider, handles] : leaners_) {
      require(provider.functions->weigh(provider.self, call.raw(), static_cast<tumult_id>(director), handles.data(),
                                        handles.size(), factors_.data()));
    }
    for (std::size_t each = 0; each < indexes_.size(); ++each) weights[indexes_[each]] *= factors_[each];
  }

 private:
  struct Leaner {
    Provider<tumult_lean> provider;
    std::vector<std::uint32_t> handles;
  };

  std::vector<Leaner> leaners_;
  std::vector<std::size_t> indexes_;
  std::vector<double> factors_;
};

}  // namespace tumult

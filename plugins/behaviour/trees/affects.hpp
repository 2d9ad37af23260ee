// The leaf Affect, which changes other rows and globals. Agents take turns at that, after all trees have been ticked.
#pragma once

#include "request.hpp"

namespace tumult::trees {

class Affects {
 public:
  /// `setup` gathers the access that `apply` needs.
  Affects(const Setup& setup, NodeRegistry& registry, Requests& requests);

  void apply(Call& call, const TreeRunner& runner);

 private:
  class Leaf;

  Setup setup_;
  Value effects_;
  Requests& requests_;
  std::unordered_map<std::uint32_t, const Leaf*> leaves_;  ///< By their tokens.
};

}  // namespace tumult::trees

// A compiled tree, with its subtrees in place.
#pragma once

#include "catalogue.hpp"

namespace trees {

inline constexpr std::size_t most_nodes = std::size_t{1} << Deed::node_bits;

struct Tree {
  /// What the inspector shows of a node. They are in the order written.
  struct Line {
    std::string label;
    std::string note;
    std::uint32_t depth = 0;
    const Node* node = nullptr;
  };

  std::string id;
  /// Never 0. It changes with anything that could change what an agent's state means.
  std::uint32_t version = 0;
  std::uint32_t state_words = 1;
  std::uint32_t memory_words = 0;
  std::deque<BoundPort> ports{};
  std::vector<Line> lines{};
  std::unique_ptr<Node> root{};
};

/// Builds trees together, so that each may use the variables that another creates. If any is at fault there are none.
std::deque<Tree> build_trees(Workshop& workshop, const std::vector<std::string>& ids);

}  // namespace trees

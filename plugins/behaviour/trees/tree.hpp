// A compiled tree, with its subtrees in place.
#pragma once

#include "registry.hpp"

namespace tumult::trees {

inline constexpr std::size_t most_nodes = std::size_t{1} << HistoryEntry::node_bits;

/// A variable that only the agents in one tree have.
struct OwnVariable {
  std::string name;  ///< Such as "Guard/Patrol/next".
  const tumult_column* column;
  const tumult_column* former;  ///< Where saves of format 1 have it.
  std::array<std::uint64_t, 2> initial{};
};

/// What one node keeps in an agent's memory.
struct NodeMemory {
  std::uint32_t node;
  Bits running;
  std::vector<MemoryField> fields;
};

struct Tree {
  /// What the inspector shows of a node. They are in the order written.
  struct Line {
    std::string label;
    std::string note;
    std::uint32_t depth = 0;
    const TreeNode* node = nullptr;
    std::vector<const tumult_port*> ports{};
  };

  std::string id;
  std::size_t index = 0;  ///< Among the trees that were built together.
  /// Never 0. It changes with anything that could change what an agent's state means.
  std::uint32_t version = 0;
  /// The version that it would have if no node had any memory.
  std::uint32_t bare_version = 0;
  /// Never 0. It stays if only memory, the values of attributes or the IDs of trees change, so that each bit keeps its
  /// node.
  std::uint32_t shape = 0;
  std::uint32_t state_words = 1;
  std::uint32_t memory_words = 0;
  std::deque<BoundPort> ports{};
  std::vector<OwnVariable> variables{};
  std::vector<NodeMemory> memory{};  ///< Of the nodes that have any.
  std::vector<Line> lines{};
  std::unique_ptr<TreeNode> root{};
  TreeNode::Children orphans{};  ///< Nodes whose parent is at fault. Their plugins may still hold their uses.
};

/// Never 0.
std::uint32_t short_hash(const std::string& text);

/// Builds trees together, so that each may use the variables that another creates. If any is at fault there are none.
std::deque<Tree> build_trees(BuildContext& context, const std::vector<std::string>& ids);

}  // namespace tumult::trees

// The agents' table: which tree each agent runs, and its place in it.
#pragma once

#include <map>
#include <mutex>
#include <tumult/agents.hpp>
#include <tumult/unstable/updates.hpp>
#include <unordered_map>

#include "memory_layouts.hpp"
#include "tree_groups.hpp"

namespace tumult::trees {

class TreeRunner {
 public:
  /// Defines the column `tree`.
  TreeRunner(const Setup& setup, const std::string& default_tree);

  Table table() const { return agents_.table; }
  const Agents& agents() const { return agents_; }
  /// Takes the compiled trees, and defines the columns for their state.
  void adopt(const Setup& setup, std::deque<Tree> trees);

  /// Ticks those of one chunk of agents who are due for an update.
  void tick(Call& call);
  /// Halts whatever an agent is doing.
  void halt(Call& call, Row row);
  /// Reports an agent that names a tree that it cannot run; with `among`, only a tree that is in those documents.
  void check_names(const Call& call, const TreeDocuments* among = nullptr) const;
  /// Moves what agents remember to where the present nodes keep it. Returns to the root those whose tree has been
  /// edited or whose memory has no match, and gives their rows. If the tree has kept its shape, they are halted as in
  /// play, and keep their cooldowns and what they have run once.
  std::vector<Row> follow_patch(Call& call);

  /// The tree that an agent's state belongs to, or null.
  const Tree* tree_of(Row row) const;
  bool is_in(const Tree& tree, Row row) const { return version_.read()[row] == tree.version; }
  /// For a serial system or a command. It lasts until rows are spawned.
  BitCells cells(Bits bits) const { return {Words(state_), bits}; }
  bool is_running(const TreeNode& node, Row row) const {
    return (state_.read().lanes(row)[node.running().word] & node.running().mask) != 0;
  }
  /// The latest first.
  std::vector<HistoryEntry> history(Row row) const;

 private:
  /// Null if there is none.
  const Tree* named(Symbol name) const;
  std::string unknown_tree(const Call& call, Symbol name) const;
  TickContext context_of(Call& call);
  bool all_in(const Tree& tree, Row begin, Row end) const;
  TreeGroups& groups_from(Row begin);
  /// Puts an agent in the tree of that name unless it is there, and gives the tree's index.
  std::uint32_t enter(const TickContext& run, Row row, Symbol name) const;
  void change_tree(const TickContext& run, Row row, const Tree* next) const;
  void clear(Row row) const;
  /// As `MemoryLayout::carry`, for one agent.
  const NodeMemory* carry_memory(Row row, const MemoryLayout& saved, const Tree& tree) const;

  Place place_;
  Agents agents_;
  AgentUpdates updates_;
  Read<Symbol> tree_;
  std::uint32_t history_length_;
  Write<std::uint32_t> version_;
  Write<std::uint32_t> shape_;
  Write<std::uint64_t> state_;
  Write<std::uint64_t> memory_;
  Write<std::uint64_t> history_;
  Read<std::uint64_t> saved_memory_;  ///< A save's, if it has other lanes.
  std::optional<MemoryLayouts> layouts_;

  std::deque<Tree> trees_;
  std::unordered_map<std::uint32_t, const Tree*> by_version_;
  std::unordered_map<Symbol, const Tree*> by_name_;
  std::vector<TreeGroups::Summary> summaries_;  ///< By each tree's index. The last stands for no tree.
  std::map<Row, TreeGroups> groups_;            ///< By each chunk's first row.
  std::mutex finding_groups_;
  struct Worker {
    RowStack scratch;
    TickBuffers buffers;
  };
  PerWorker<Worker> workers_;
};

}  // namespace tumult::trees

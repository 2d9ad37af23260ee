// The agents' table: which tree each agent runs, and its place in it.
#pragma once

#include "tree.hpp"

namespace trees {

class Agents {
 public:
  /// Defines the table and the columns that content may name.
  explicit Agents(const tumult::Setup& setup);

  tumult::Table table() const { return table_; }
  /// Gives agents a tree unless they are told otherwise.
  void set_default(const tumult::Setup& setup, const std::string& id);
  /// Takes the compiled trees, and defines the columns for their state.
  void adopt(const tumult::Setup& setup, std::deque<Tree> trees);

  /// Ticks the agents from `begin` to `end`, who are at most `chunk_rows`.
  void tick(tumult::Call& call, Row begin, Row end);
  /// Throws if some agent names a tree that there is not.
  void check_names(const tumult::Call& call) const;
  /// Returns to the start the agents whose tree has been edited, and gives their rows.
  std::vector<Row> restart_stale() const;

  /// The tree that an agent's state belongs to, or null.
  const Tree* tree_of(Row row) const { return with_version(version_.read()[row]); }
  /// For a serial system or a command. It lasts until rows are spawned.
  Cells cells(Bits bits) const { return {Words(state_), bits}; }
  bool is_running(const Node& node, Row row) const {
    return (state_.read().lanes(row)[node.running().word] & node.running().mask) != 0;
  }
  /// The latest first.
  std::vector<Deed> history(Row row) const;

 private:
  /// An entry of an open hash table, by a tree's name. That for no name has no tree, and version 0.
  struct Slot {
    tumult::Symbol name = tumult::Symbol::none;
    std::uint32_t version = 0;
    std::uint32_t index = 0;
  };

  const Slot& slot_of(const tumult::Call& call, tumult::Symbol name) const;
  [[noreturn]] void refuse_name(const tumult::Call& call, tumult::Symbol name) const;
  const Tree* with_version(std::uint32_t version) const;
  bool all_alike(Row begin, Row end, const Slot& slot) const;
  void leave_tree(const Run& run, Row row) const;
  void clear(Row row) const;

  tumult::Table table_;
  tumult::Write<tumult::Symbol> tree_;
  tumult::Write<bool> alive_;
  std::uint32_t history_length_;
  tumult::Write<std::uint32_t> version_;
  tumult::Write<std::uint64_t> state_;
  tumult::Write<std::uint64_t> memory_;
  tumult::Write<std::uint64_t> history_;

  std::deque<Tree> trees_;
  std::map<std::uint32_t, const Tree*> by_version_;
  std::vector<Slot> slots_;
  Slot no_tree_;
  struct Worker {
    Scratch scratch;
    std::vector<RowList> by_tree;
  };
  tumult::PerWorker<Worker> workers_;
};

}  // namespace trees

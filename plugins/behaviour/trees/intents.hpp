// The game's nodes. A leaf that the game does not answer within the tick is a row of the table `intents` until it does.
#pragma once

#include "host_leaf.hpp"

namespace tumult::trees {

class Intents {
 public:
  Intents(const Setup& setup, const TreeDocuments& documents, const TreeRunner& runner, Requests& requests,
          TreeErrors& errors);

  /// Once the registry has every other node: adds the game's.
  void add_nodes(NodeRegistry& registry, TreeErrors& errors);
  /// After an error, when no tree is kept.
  void drop_leaves() { leaves_.clear(); }
  /// Once the trees are built: gives the table a column for each name and type of port.
  void define_arguments();

  /// Before trees are ticked: hands on the answers that were written in the table, and drops old halted rows.
  void take_answers(Call& call);
  /// After: records what was halted or has changed, then what started.
  void publish(Call& call);
  /// Once trees have followed a patch: brings the arguments of open intents into line with their leaves' ports.
  void follow_patch(const Call& call) const;

 private:
  void define_table();
  /// Says whether the save has an argument's value, and moves it if a patch has given its port another column.
  bool recover(const HostLeaf::Argument& argument, Row row, bool is_new) const;
  void answer(Call& call, Value params, Json& result);
  bool is_open(Row row) const;
  /// The leaf that opened an intent and its agent's row, or `no_row` if nobody waits for the answer any more.
  std::pair<const HostLeaf*, Row> asker(Row row) const;
  void halt(const Call& call, Row row) const;
  void halt_on_removal();
  void open(Call& call, const HostLeaf& leaf, const Requests::Request& request);
  void follow(Call& call, Row row, const HostLeaf& leaf, Row agent);
  void tell(const Call& call, const Topic& topic, Row row, const char* verb, const HostLeaf* leaf) const;

  Setup setup_;
  const TreeRunner& runner_;
  Requests& requests_;
  Tick keep_halted_;
  std::vector<HostNode> nodes_;
  Topic started_;
  Topic updated_;
  Topic halted_;
  Table table_;
  Write<Id> agent_;
  Write<std::uint64_t> token_;
  Write<Symbol> leaf_;
  Write<Symbol> state_;
  Write<Tick> since_;
  Write<Symbol> answer_;
  Write<std::uint32_t> use_;
  /// By port: the columns of that name's types, and those that only a save may have.
  std::map<std::string, std::vector<const tumult_column*>> port_columns_;
  std::vector<HostLeaf*> leaves_;
  std::unordered_map<std::uint32_t, const HostLeaf*> by_token_;
};

}  // namespace tumult::trees

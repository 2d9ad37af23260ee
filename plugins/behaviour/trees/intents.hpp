// The host's leaves. Each one that starts is a row of the table `intents` until the game answers it.
#pragma once

#include "request.hpp"

namespace tumult::trees {

class Intents {
 public:
  Intents(const Setup& setup, NodeRegistry& registry, const TreeRunner& runner, Requests& requests, TreeErrors& errors);

  /// Before trees are ticked: hands on the answers that were written in the table, and drops old halted rows.
  void take_answers(Call& call);
  /// After: records what was halted, then what started.
  void publish(Call& call);

 private:
  class Leaf;

  void define_table(const Setup& setup);
  void add_leaf(const Setup& setup, Value leaf, NodeRegistry& registry, TreeErrors& errors);
  bool is_open(Row row) const;
  /// The leaf that opened an intent and its agent's row, or `no_row` if nobody waits for the answer any more.
  std::pair<const Leaf*, Row> asker(Row row) const;
  bool deliver(Call& call, Row row, bool success);
  void open(Call& call, const Leaf& leaf, const Requests::Request& request);
  void halt(Call& call, Row row);
  void describe(const Call& call, Row row, Json& record) const;

  const TreeRunner& runner_;
  Requests& requests_;
  Tick keep_halted_;
  Topic started_;
  Topic halted_;
  Table table_;
  Write<Id> agent_;
  Write<std::uint64_t> token_;
  Write<Symbol> leaf_;
  Write<Symbol> state_;
  Write<Tick> since_;
  Write<Symbol> answer_;
  Write<std::uint32_t> use_;
  std::map<std::string, const tumult_column*> arguments_;
  std::unordered_map<std::uint32_t, const Leaf*> leaves_;  ///< By their tokens.
};

}  // namespace tumult::trees

// The host's leaves. Each one that starts is a row of the table `intents` until the game answers it.
#pragma once

#include "agents.hpp"
#include "outbox.hpp"

namespace trees {

class Intents {
 public:
  Intents(const tumult::Setup& setup, Catalogue& catalogue, const Agents& agents, Faults& faults);

  /// Before trees are ticked: hands on the answers that were written in the table, and drops old halted rows.
  void take_answers(tumult::Call& call);
  /// After: records what was halted, then what started.
  void publish(tumult::Call& call);
  /// Halts all that these agents have open. The rows are in order.
  void forget(tumult::Call& call, Rows agents);

 private:
  class Leaf;
  static constexpr std::size_t most_ports = 8;
  using Argument = std::array<std::byte, sizeof(tumult::Vec3)>;
  enum class Change : std::uint8_t { start, halt, nothing };
  struct Notice {
    tumult::Id agent;
    const Leaf* leaf;
    Change change;
    std::array<Argument, most_ports> arguments{};
  };

  void define_table(const tumult::Setup& setup);
  void add_leaf(const tumult::Setup& setup, tumult::Value leaf, Catalogue& catalogue, Faults& faults);
  bool is_open(Row row) const;
  bool deliver(tumult::Call& call, Row row, bool success);
  void open(tumult::Call& call, const Notice& notice);
  void halt(tumult::Call& call, Row row);
  void describe(const tumult::Call& call, Row row, tumult::Json& record) const;

  const Agents& agents_;
  tumult::Tick keep_halted_;
  tumult::Topic started_;
  tumult::Topic halted_;
  tumult::Table table_;
  tumult::Write<tumult::Id> agent_;
  tumult::Write<std::uint64_t> token_;
  tumult::Write<tumult::Symbol> leaf_;
  tumult::Write<tumult::Symbol> state_;
  tumult::Write<tumult::Tick> since_;
  tumult::Write<tumult::Symbol> answer_;
  tumult::Write<std::uint32_t> use_;
  std::map<std::string, const tumult_column*> arguments_;
  std::map<std::uint32_t, const Leaf*> leaves_;  ///< By their use's token.
  Outbox<Notice> notices_;
  std::vector<std::pair<tumult::Id, std::uint32_t>> halts_;
};

}  // namespace trees

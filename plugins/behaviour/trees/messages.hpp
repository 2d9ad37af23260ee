// Messages between trees: the queue, the leaves that send and await them, and the command that sends one.
#pragma once

#include <tumult/agents.hpp>
#include <tumult/index.hpp>
#include <tumult/kinds/behaviour.hpp>
#include <utility>
#include <vector>

namespace tumult::trees {

class TreeMessages {
 public:
  explicit TreeMessages(const Setup& setup);

  /// The first message of that name to the agent, or else to everyone, or else `no_row`.
  Row find(Symbol message, Id agent) const;

 private:
  class Send;
  class Received;
  class Wait;

  void list_addresses();
  /// The bit in `taken_` that stands for a row of the queue in this tick. An agent's messages have a bit for each name,
  /// unless it gets more than 32 names at once.
  std::uint32_t bit_of(Row message) const;

  std::vector<std::pair<Id, Symbol>> addresses_;  ///< Of this tick's messages, in order and once each.
  Agents agents_;
  Index<Symbol, Id> by_address_;
  Read<Symbol> name_;
  Read<Id> to_;
  Read<Id> sender_;
  Read<float> value_;
  Write<Tick> taken_at_;
  Write<std::uint32_t> taken_;
  Sender<Symbol, Id, float> post_;
};

}  // namespace tumult::trees
